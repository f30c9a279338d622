import { describe, expect, test } from "vitest";
import { Driver } from "../conformance/runner/driver.ts";
import { LANGUAGES } from "../generator/languages.ts";
import { CLI, sextet, startServer } from "./helpers.ts";

const STDIO = ["--", process.execPath, CLI, "serve", "--stdio"];

test.each([
  ["an unknown command", ["frobnicate"]],
  ["an unknown language", ["generate", "--lang", "go,cobol"]],
  ["no language", ["list", "--url", "http://127.0.0.1/mcp"]],
  ["no server", ["list", "--lang", "go"]],
  ["two servers", ["list", "--lang", "go", "--url", "http://127.0.0.1/mcp", ...STDIO]],
  ["arguments that are not JSON", ["call", "--lang", "go", "--tool", "a", "--args", "{", ...STDIO]],
  ["arguments that are no object", ["call", "--lang", "go", "--tool", "a", "--args", "[]", ...STDIO]],
  ["a port and stdio", ["serve", "--port", "1", "--stdio"]],
])("%s is wrong usage", async (_, args) => {
  expect(await sextet(...args)).toMatchObject({ exitCode: 2, stdout: "", stderr: expect.stringMatching(/^error: /) });
});

test("a filter that matches no case is an error", async () => {
  const { exitCode, stderr } = await sextet("conformance", "--filter", "no such case");
  expect([exitCode, stderr]).toEqual([1, 'error: config: no case has "no such case" in its name']);
});

test("a port that is taken is an error", async () => {
  const { port } = new URL(await startServer(CLI, "serve", "--port", "0"));
  expect(await sextet("serve", "--port", port)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/^error: .*in use/),
  });
});

test("a driver that dies fails its orders as kind driver", async () => {
  const driver = new Driver({ command: process.execPath, args: ["-e", "console.error('boom'); process.exit(3)"] });
  const { error } = await driver.send({ op: "close" }).outcome;
  expect(error).toEqual({ kind: "driver", message: "the driver ended with exit status 3. boom" });
});

describe.each(LANGUAGES)("%s", (language) => {
  test("call prints numbers unchanged, and a failure as its kind", async () => {
    const url = await startServer(CLI, "serve", "--port", "0");
    const call = (tool, args) => sextet("call", "--lang", language, "--tool", tool, "--args", args, "--url", url);
    expect((await call("mirror", '{"id":9007199254740993,"ratio":0.1}')).stdout).toMatch(
      /"id": 9007199254740993,\s+"ratio": 0.1\n/,
    );
    const failed = await call("fail", '{"how":"rpc"}');
    expect([failed.exitCode, failed.stdout]).toEqual([1, ""]);
    expect(failed.stderr).toBe("error: rpc: tools/call failed with code 4242: Refused on purpose");
  });
});
