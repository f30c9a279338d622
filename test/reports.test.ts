import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeReports } from "../conformance/reports/files.ts";
import { loadCases } from "../conformance/runner/cases.ts";
import { runSuite } from "../conformance/runner/suite.ts";
import { Workspace } from "../toolchains/workspace.ts";
import { openPage } from "./chromium.ts";
import { scratchFolder, sextet } from "./helpers.ts";

const MARKUP = "<b>bold</b> & ]]>";
const call = { call: "callTool", params: { name: "echo", arguments: { text: "hi" } } };
const wrong = { expect: "tools/call", error: { code: 1, message: `${MARKUP}\u001b\uffff` }, returns: {} };
const CASES = [
  { name: "passes", eras: ["modern"], transports: ["http"], steps: [call, { expect: "tools/call", returns: {} }] },
  { name: "is excluded", lacks: "sampling", offline: true, steps: [call] },
  { name: "fails", eras: ["modern"], transports: ["stdio", "http", "websocket", "custom"], steps: [call, wrong] },
];

test("the three reports show a failure, with what the server said as text", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "sample.yaml"), JSON.stringify({ cases: CASES }));
  writeReports(folder, await runSuite("typescript", await new Workspace("typescript").drivers(), loadCases(folder)));
  const read = (name) => readFileSync(join(folder, name), "utf8");

  const results = JSON.parse(read("results.json"));
  expect(results).toMatchObject({ passed: 1, failed: 4, excluded: 1 });
  for (const { failure } of results.cases.filter(({ status }) => status === "failed")) {
    expect(failure.transcript).toContainEqual({ from: "client", text: expect.stringContaining('"text":"hi"') });
    expect(failure.transcript).toContainEqual({ from: "server", text: expect.stringContaining(MARKUP) });
  }

  const page = await openPage();
  const counts = await page.evaluate((xml) => {
    const report = new DOMParser().parseFromString(xml, "text/xml");
    return ["parsererror", "testcase", "failure", "skipped"].map((tag) => report.querySelectorAll(tag).length);
  }, read("junit.xml"));
  expect(counts).toEqual([0, 6, 4, 1]);

  await page.setContent(read("index.html"));
  await page.getByRole("link", { name: "1/5 FAIL" }).first().click();
  await page.getByText("sample/fails [modern, http]", { exact: true }).click();
  expect(await page.locator("details[open] .server").last().innerText()).toContain(MARKUP);
  expect(await page.locator("b").count()).toBe(0);
});

test("the suite runs on a driver that the user names", async () => {
  const folder = scratchFolder();
  const run = (driver) => sextet("conformance", "--driver", driver, "--filter", "completions/", "--report", folder);

  expect((await run("node --import tsx conformance/example-driver/main.ts")).stdout).toMatch(/completions +8\/8/);
  const broken = await run("echo boom >&2; exit 3");
  expect([broken.exitCode, broken.stdout]).toEqual([1, expect.stringContaining("exit status 3. boom")]);
  expect(JSON.parse(readFileSync(join(folder, "results.json"), "utf8")).passed).toBe(0);
});
