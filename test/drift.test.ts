import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkDrift } from "../generator/drift/drift.ts";
import { loadSpec } from "../spec/loader/load.ts";
import { projectSchema } from "../spec/loader/project.ts";
import { scratchFolder } from "./helpers.ts";

const spec = loadSpec();

/** Publishes our own projection with one change, and returns the drift that the change adds. */
function driftFrom(change) {
  const driftOf = (edit) => {
    const folder = scratchFolder();
    for (const [schema, era] of [
      ["2025-11-25", "legacy"],
      ["2026-07-28", "modern"],
      ["tasks", "modern"],
    ]) {
      const $defs = structuredClone(projectSchema(spec, { era, extensions: schema === "tasks" }));
      if (schema === "2026-07-28") edit($defs);
      mkdirSync(join(folder, schema));
      writeFileSync(join(folder, schema, "schema.json"), JSON.stringify({ $defs }));
    }
    return checkDrift(spec, folder).flatMap(({ drift }) => drift.map(({ at, problem }) => `${at}: ${problem}`));
  };
  const before = driftOf(() => {});
  return driftOf(change).filter((line) => !before.includes(line));
}

test.each([
  ["a new field", (defs) => (defs.Tool.properties.cost = {}), "Tool.cost: the member is absent here, optional there"],
  [
    "a newly required field",
    (defs) => defs.Tool.required.push("title"),
    "Tool.title: the member is optional here, required there",
  ],
  [
    "a changed type",
    (defs) => (defs.Icon.properties.sizes.items.type = "integer"),
    "Icon.sizes[]: type is string here, integer there",
  ],
  [
    "a new value",
    (defs) => defs.Role.enum.push("system"),
    "Role: values is assistant, user here, assistant, system, user there",
  ],
  ["a lost variant", (defs) => defs.ContentBlock.anyOf.pop(), "ContentBlock: the branch EmbeddedResource is only here"],
  ["a new type", (defs) => (defs.Hologram = { type: "object" }), "Hologram: the type is only there"],
  [
    "a new error",
    (defs) => (defs.Busy = { properties: { code: { const: -32050 } } }),
    "Busy: the code -32050 is only there",
  ],
  [
    "changed params",
    (defs) =>
      (defs.CompleteRequest = {
        properties: { method: { const: "completion/complete" }, params: { $ref: "RequestParams" } },
      }),
    "RequestParams.ref: the member is required here, absent there",
  ],
])("%s is found", (_, change, expected) => {
  expect(driftFrom(change)).toContain(expected);
});
