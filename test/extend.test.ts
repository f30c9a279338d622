import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadCases } from "../conformance/runner/cases.ts";
import { describeFailure } from "../conformance/reports/text.ts";
import { runSuite } from "../conformance/runner/suite.ts";
import { LANGUAGES } from "../generator/languages.ts";
import { Protocol } from "../servers/reference/kit/index.ts";
import { loadSpec } from "../spec/loader/load.ts";
import { Workspace } from "../toolchains/workspace.ts";
import { fixture, scratchFolder, sextet } from "./helpers.ts";

const extend = fixture("extension.yaml");

describe.each(LANGUAGES)("%s", (language) => {
  test("calls methods that generate --extend added", async () => {
    const workspace = new Workspace(language, extend);
    const cases = loadCases(fixture("extension-cases"));
    const verdicts = await runSuite(language, await workspace.drivers(), cases, new Protocol(loadSpec({ extend })));
    expect(verdicts.filter(({ status }) => status !== "passed").map(describeFailure)).toEqual([]);
    expect(verdicts.length).toBeGreaterThanOrEqual(cases.length);

    // What was just called is what the command writes.
    const out = scratchFolder();
    expect((await sextet("generate", "--lang", language, "--out", out, "--extend", extend)).exitCode).toBe(0);
    const read = (folder, path) => readFileSync(join(folder, path), "utf8");
    for (const path of read(join(out, language), ".sextet-files").trim().split("\n")) {
      expect(read(join(out, language), path)).toBe(read(workspace.folders.sdk, path));
    }
  });
});
