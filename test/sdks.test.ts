import { describe, expect, onTestFinished, test } from "vitest";
import { LANGUAGES } from "../generator/languages.ts";
import { createReferenceServer, listen } from "../servers/reference/reference.ts";
import { ensureRequirements } from "../toolchains/requirements.ts";
import { loadToolchain, run } from "../toolchains/toolchain.ts";
import { Workspace } from "../toolchains/workspace.ts";

async function built(language) {
  const workspace = new Workspace(language);
  await workspace.drivers();
  return { toolchain: await loadToolchain(language), folders: workspace.folders };
}

async function runExample(language, name) {
  const { toolchain, folders } = await built(language);
  const { command, args, env } = await toolchain.buildExample(folders, name);
  const { url, http } = await listen(createReferenceServer(), 0);
  onTestFinished(() => void http.close());
  return (await run(folders.sdk, command, [...args, url], { env })).split("\n");
}

describe.each(LANGUAGES)("%s", (language) => {
  test("passes its formatter, linter, type checker and unit tests", async () => {
    const { toolchain, folders } = await built(language);
    await ensureRequirements(toolchain.requirements);
    await expect(toolchain.check(folders)).resolves.toBeUndefined();
  });

  test("runs its quickstart", async () => {
    const lines = await runExample(language, "quickstart");
    expect(lines.slice(0, 2)).toEqual(["era: modern", "tool: add"]);
    expect(lines.slice(-4)).toEqual([
      "progress: 1",
      "progress: 2",
      "result: counted to 2",
      "resource: a note on to do",
    ]);
  });

  test("runs its tour of the features", async () => {
    expect(await runExample(language, "features")).toEqual([
      "form: Hello, Ada",
      "page: decline",
      "root: file:///project",
      "task: reindexed Ada",
      "picked up: reindexed",
      "updated: memo:///welcome",
      "read: Welcome to the reference server.",
      "refused: rpc -32601",
      "own transport: modern",
    ]);
  });
});

test("typescript runs its sampling example", async () => {
  expect(await runExample("typescript", "sampling")).toEqual(["sampled: noon"]);
});
