import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadCheckedSpec } from "../generator/check/check.ts";
import { Target } from "../generator/generate.ts";
import { scratchFolder } from "./helpers.ts";

function load(text) {
  const extend = join(scratchFolder(), "mine.yaml");
  writeFileSync(extend, text);
  return loadCheckedSpec({ extend });
}

const type = (body) => `$defs:\n  Mine:\n    description: Mine.\n    ${body.replaceAll("\n", "\n    ")}\n`;
const operation = (extra) =>
  `operations:\n  mine:\n    description: Mine.\n    method: a/b\n    ${extra.join("\n    ")}\n`;
const TYPES = ["params: RequestParams", "result: EmptyResult"];
const table = (...rows) =>
  `decisions:\n  mine:\n    description: Mine.\n    facts: { wet: { description: It rains. } }\n    rules:\n` +
  rows.map((when) => `      - { when: ${when}, then: go, why: Because. }\n`).join("");

test.each([
  ["broken YAML", "operations:\n  a: [1\n  b: 2\n", /mine.yaml:3:3: Flow sequence/],
  ["an unknown section", "operation: {}\n", /mine.yaml:1:1: operation: this key is not known/],
  ["a misspelt key", operation([...TYPES, "repeatible: true"]), /:7:5: operations.mine.repeatible: this key is not/],
  [
    "a missing key",
    operation(["params: RequestParams"]),
    /:2:3: operations.mine: must have required property 'result'/,
  ],
  ["an unknown type", operation(["params: Nothing", "result: EmptyResult"]), /:5:5: .*there is no type "Nothing"/],
  ["an unknown name header", operation([...TYPES, "nameHeader: id"]), /:7:5: .*no required string of RequestParams/],
  ["a list without a cursor", operation([...TYPES, "paging: { items: a, description: A. }"]), /named "cursor"/],
  ["a method that exists", operation(TYPES).replace("a/b", "ping"), /"ping" is already taken by operations.ping/],
  ["a name that the client has", operation(TYPES).replace("mine", "close"), /"close" is already taken by the client/],
  ["a second definition", type("type: string").replace("Mine", "Tool"), /:2:3: .*already defined at .*tools.yaml:\d+/],
  ["a dangling reference", type("type: array\nitems: { $ref: Gone }"), /:5:14: \$defs.Mine.items.\$ref: .*"Gone"/],
  ["a type in itself", type("properties: { next: { $ref: Mine } }"), /cannot contain itself \(Mine -> Mine\)/],
  ["a nameless object", type("properties: { a: { properties: {} } }"), /Mine.properties.a: .*needs a name/],
  ["fields that collide", type("properties: { a_b: {}, aB: {} }"), /"aB" is already taken by .*a_b/],
  ["a required stranger", type("properties: { a: {} }\nrequired: [b]"), /no property "b" \(known: a\)/],
  ["a union with no rule", type("anyOf: [{ $ref: Tool }, { $ref: Prompt }]"), /anyOf.0: nothing picks this variant/],
  ["a table with a gap", table("{ wet: true }"), /:5:5: .*no row covers \{"wet":false\}/],
  ["a table with a dead row", table("{}", "{ wet: true }"), /:7:9: decisions.mine.rules.1: this row is dead/],
  ["a wrong fact value", table("{ wet: damp }"), /"damp" is not one of true, false/],
  [
    "a wrong default",
    "options: { mine: { description: M., type: duration, default: soon } }",
    /must be a valid duration/,
  ],
  ["a wrong option in a message", "messages: { mine: { text: 'Raise {@nothing}' } }", /no option "nothing"/],
])("%s is refused with its file, place and cause", (_, text, expected) => {
  expect(() => load(text)).toThrow(expected);
});

test("a type name that an SDK has taken is refused", async () => {
  const spec = load(type("properties: { a: {} }").replace("Mine", "Client"));
  await expect(Target.load(spec, "typescript")).rejects.toThrow(/mine.yaml:2:3: .*taken in the typescript SDK/);
});

test("an extension may be JSON, with a byte order mark and CRLF", () => {
  const text = JSON.stringify({ $defs: { Mine: { description: "Mine.", type: "string" } } }, null, "\t");
  expect(load(`\uFEFF${text.replaceAll("\n", "\r\n")}`).$defs.Mine.type).toBe("string");
});

test("lines may end in CR alone", () => {
  expect(load("$defs:\r  Mine:\r    description: Mine.\r    type: string\r").$defs.Mine.type).toBe("string");
});
