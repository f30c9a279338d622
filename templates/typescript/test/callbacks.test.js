import assert from "node:assert/strict";
import { test } from "node:test";
import { CallbackQueue } from "../dist/callbacks.js";

test("a full queue drops the newest jobs and says how many", async () => {
  const seen = [];
  const queue = new CallbackQueue(2, assert.fail, (count) => seen.push(`dropped ${count}`));
  for (const job of [1, 2, 3, 4, 5]) queue.push(() => seen.push(job));
  assert.deepEqual(seen, []);
  await queue.idle();
  assert.deepEqual(seen, [1, 2, "dropped 3"]);
});

test("a job that throws does not stop the next", async () => {
  const seen = [];
  const queue = new CallbackQueue(2, (error) => seen.push(error.message), assert.fail);
  queue.push(() => Promise.reject(new Error("first")));
  queue.push(() => seen.push("second"));
  await queue.idle();
  assert.deepEqual(seen, ["first", "second"]);
});
