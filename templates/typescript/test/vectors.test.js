import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { EventParser, LineParser } from "../dist/framing.js";
import { encodeHeaderValue, mayCarryCredentials } from "../dist/headers.js";
import { findParamHeaders } from "../dist/param-headers.js";

const vectors = JSON.parse(readFileSync(new URL("vectors.json", import.meta.url), "utf8"));

function* chunkings(bytes) {
  for (let cut = 0; cut <= bytes.length; cut += 1) yield [bytes.subarray(0, cut), bytes.subarray(cut)];
  yield [...bytes].map((byte) => Buffer.of(byte));
}

for (const [kind, Parser] of [
  ["lines", LineParser],
  ["events", EventParser],
]) {
  for (const { name, input, output, limit = 1000, tooLarge = false } of vectors[kind]) {
    test(`${kind}: ${name}`, () => {
      for (const chunks of chunkings(Buffer.from(input))) {
        const seen = [];
        const parser = new Parser(limit, (message) => seen.push(message), {});
        const fits = chunks.every((chunk) => parser.feed(chunk));
        assert.deepEqual({ seen, tooLarge: !fits }, { seen: output, tooLarge });
      }
    });
  }
}

for (const { name, input, output } of vectors.headerValues) {
  test(`header value: ${name}`, () => assert.equal(encodeHeaderValue(input), output));
}

for (const { name, input, output } of vectors.credentialUrls) {
  test(`credentials: ${name}`, () => {
    assert.equal(mayCarryCredentials(new URL(input), false), output);
    assert.equal(mayCarryCredentials(new URL(input), true), true);
  });
}

for (const { name, input, output } of vectors.eventPositions) {
  test(`event position: ${name}`, () => {
    const position = { lastEventId: "", retryMs: -1 };
    new EventParser(1000, () => {}, position).feed(Buffer.from(input));
    assert.deepEqual({ id: position.lastEventId, retry: position.retryMs }, output);
  });
}

for (const { name, input, output } of vectors.paramHeaders) {
  test(`param headers: ${name}`, () => {
    const found = findParamHeaders(JSON.parse(input));
    assert.deepEqual(typeof found === "string" ? null : Object.fromEntries(found), output);
  });
}
