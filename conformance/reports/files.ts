/** The reports that go to files: JSON, JUnit XML and a page. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Handlebars from "handlebars";
import { stringifyJson } from "../../servers/reference/kit/json.ts";
import type { Verdict } from "../runner/suite.ts";
import { cell, describeFailure, grid, groups, summary, tally, visible } from "./text.ts";

export function writeReports(folder: string, verdicts: Verdict[]): void {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "results.json"), stringifyJson({ ...tally(verdicts), cases: verdicts }, 2));
  writeFileSync(join(folder, "junit.xml"), render("junit.xml", junit(verdicts)));
  writeFileSync(join(folder, "index.html"), render("index.html", page(verdicts)));
}

/** Handlebars escapes every value, for HTML and XML alike. */
function render(name: string, view: object): string {
  const template = readFileSync(new URL(`${name}.hbs`, import.meta.url), "utf8");
  return Handlebars.compile(template, { strict: true })(view);
}

function junit(verdicts: Verdict[]): object {
  const testCase = (verdict: Verdict): object => ({
    ...verdict,
    excluded: verdict.status === "excluded",
    failure: verdict.failure && { message: visible(verdict.failure.message), text: describeFailure(verdict) },
  });
  const suites = groups(verdicts, "client").map(([client, own]) => ({
    client,
    ...tally(own),
    cases: own.map(testCase),
  }));
  return { suites };
}

function page(verdicts: Verdict[]): object {
  const { languages, rows: gridRows } = grid(verdicts);
  const rows = gridRows.map(({ feature, cells }) => ({ feature, cells: cells.map(cellView) }));
  const failed = verdicts.filter(({ failure }) => failure);
  const failures = groups(failed, "language").flatMap(([, own]) =>
    groups(own, "feature").map(([feature, cases]) => ({
      anchor: anchor(cases[0]!),
      heading: `${cases[0]!.language}: ${feature}`,
      cases: cases.map(failureView),
    })),
  );
  return { summary: summary(verdicts), languages, rows, failures };
}

function cellView(verdicts: Verdict[]): object {
  const failed = verdicts.find(({ failure }) => failure);
  return { text: cell(verdicts), anchor: failed && anchor(failed) };
}

function failureView(verdict: Verdict): object {
  const transcript = (verdict.failure!.transcript ?? []).map(({ from, text }) => ({ from, text: visible(text) }));
  return { title: verdict.title, text: describeFailure(verdict), transcript };
}

function anchor({ language, feature }: Verdict): string {
  return `${language}-${feature}`;
}
