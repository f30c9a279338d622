import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { PAGE, requirementsPage } from "../conformance/requirements/page.ts";
import { loadCases } from "../conformance/runner/cases.ts";

const cases = loadCases();

test("the page is up to date", () => {
  expect(readFileSync(PAGE, "utf8"), "run `pnpm sextet requirements`").toBe(requirementsPage(cases));
});

test("an entry whose case is gone is refused, with its place", () => {
  const others = cases.filter(({ spec }) => spec.name !== "a legacy session is ended");
  expect(() => requirementsPage(others)).toThrow(/requirements\.yaml:\d+:\d+: .*no case "close\/a legacy session/);
});
