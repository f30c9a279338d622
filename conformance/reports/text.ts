import { stringifyJson } from "../../servers/reference/kit/json.ts";
import type { Verdict } from "../runner/suite.ts";
import { shorten } from "../runner/transcript.ts";

/** The verdicts that share each value of `key`, in the order of those values. */
export function groups(verdicts: Verdict[], key: "feature" | "language" | "client"): [string, Verdict[]][] {
  const values = [...new Set(verdicts.map((verdict) => verdict[key]))].sort();
  return values.map((value) => [value, verdicts.filter((verdict) => verdict[key] === value)]);
}

/** One row for each feature and one for all, with the verdicts of each language in it. */
export function grid(verdicts: Verdict[]): { languages: string[]; rows: { feature: string; cells: Verdict[][] }[] } {
  const languages = groups(verdicts, "language").map(([language]) => language);
  const rows = [...groups(verdicts, "feature"), ["all", verdicts] as const].map(([feature, among]) => ({
    feature,
    cells: languages.map((language) => among.filter((verdict) => verdict.language === language)),
  }));
  return { languages, rows };
}

/** The grid as text, with the heading first. */
export function featureTable(verdicts: Verdict[]): string[][] {
  const { languages, rows } = grid(verdicts);
  return [["feature", ...languages], ...rows.map(({ feature, cells }) => [feature, ...cells.map(cell)])];
}

export function cell(verdicts: Verdict[]): string {
  const { passed, failed, excluded } = tally(verdicts);
  if (passed + failed === 0) return excluded > 0 ? "excluded" : "-";
  return `${passed}/${passed + failed}${failed > 0 ? " FAIL" : ""}${excluded > 0 ? ` (${excluded} excluded)` : ""}`;
}

export function tally(verdicts: Verdict[]): Record<Verdict["status"], number> {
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
  const lines = [
    `FAIL ${client}: ${title}`,
    `  at ${place}: ${message}`,
    ...details.map(([label, value]) => `  ${`${label}:`.padEnd(10)}${shorten(stringifyJson(value))}`),
    ...unclaimed.map((text) => `  also sent: ${shorten(text)}`),
  ];
  return visible(lines.join("\n"));
}

/** Spells out the characters that a terminal would obey or XML would refuse. */
export function visible(text: string): string {
  const spell = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, spell);
}
