import { stringifyJson } from "../../servers/reference/kit/json.ts";
import type { Verdict } from "./suite.ts";

const MAX_SHOWN = 1500;

/** Rows of a feature-by-language table, with the heading first. */
export function featureTable(verdicts: Verdict[]): string[][] {
  const distinct = (key: "feature" | "language"): string[] =>
    [...new Set(verdicts.map((verdict) => verdict[key]))].sort();
  const languages = distinct("language");
  const row = (label: string, among: Verdict[]): string[] => [
    label,
    ...languages.map((language) => cell(among.filter((verdict) => verdict.language === language))),
  ];
  const features = distinct("feature").map((feature) =>
    row(
      feature,
      verdicts.filter((verdict) => verdict.feature === feature),
    ),
  );
  return [["feature", ...languages], ...features, row("all", verdicts)];
}

function cell(verdicts: Verdict[]): string {
  const { passed, failed, excluded } = tally(verdicts);
  if (passed + failed === 0) return excluded > 0 ? "excluded" : "-";
  return `${passed}/${passed + failed}${failed > 0 ? " FAIL" : ""}${excluded > 0 ? ` (${excluded} excluded)` : ""}`;
}

function tally(verdicts: Verdict[]): Record<Verdict["status"], number> {
  const counts = { passed: 0, failed: 0, excluded: 0 };
  for (const { status } of verdicts) counts[status] += 1;
  return counts;
}

export function summary(verdicts: Verdict[]): string {
  const { passed, failed } = tally(verdicts);
  return `${passed} passed, ${failed} failed`;
}

export function describeFailure({ client, title, failure }: Verdict): string {
  const { place, step, message, expected, actual, unclaimed } = failure!;
  const details = Object.entries({ step, expected, actual }).filter(([, value]) => value !== undefined);
  return [
    `FAIL ${client}: ${title}`,
    `  at ${place}: ${message}`,
    ...details.map(([label, value]) => `  ${`${label}:`.padEnd(10)}${shorten(stringifyJson(value))}`),
    ...unclaimed.map((text) => `  also sent: ${shorten(text)}`),
  ].join("\n");
}

function shorten(text: string): string {
  return text.length <= MAX_SHOWN ? text : `${text.slice(0, MAX_SHOWN)}… (${text.length} characters)`;
}
