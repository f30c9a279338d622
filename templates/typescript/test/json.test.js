import assert from "node:assert/strict";
import { test } from "node:test";
import { parseJson, stringifyJson } from "../dist/index.js";

test("long integers survive a round trip, and nothing else becomes one", () => {
  const text = String.raw`{"a":[9007199254740993,-9007199254740993,9007199254740991],"b":"\":12345678901234567890\\","c":0.1234567890123456}`;
  const value = parseJson(text);
  assert.deepEqual(value.a, [9007199254740993n, -9007199254740993n, 9007199254740991]);
  assert.equal(value.b, '":12345678901234567890\\');
  assert.equal(stringifyJson(value), text);
});

test("a member named __proto__ stays a member", () => {
  const text = '{"__proto__":{"n":12345678901234567890}}';
  assert.equal(stringifyJson(parseJson(text)), text);
});
