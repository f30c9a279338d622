/** Template helpers that every language has. */
import { constantCase, kebabCase, snakeCase } from "change-case";
import type { Helpers } from "./backend.ts";
import { camel, pascal } from "./model/names.ts";

const COMMENT_WIDTH = 92;

/** Breaks prose into lines for a comment. Nothing in it can end the comment or start an escape. */
export function commentLines(text: string): string[] {
  const safe = text
    .replaceAll("\\", "\u29f5")
    .replace(/\*(?=\/)|\/(?=\*)/g, "$& ")
    .replace(/"(?=")/g, '" ');
  const lines: string[] = [];
  for (const word of safe.split(/[\s\p{Cc}\p{Cf}]+/u).filter(Boolean)) {
    const joined = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && joined.length <= COMMENT_WIDTH) lines[lines.length - 1] = joined;
    else lines.push(word);
  }
  return lines;
}

/** A helper gets Handlebars' own options as its last argument. */
const operands = (args: unknown[]): unknown[] => args.slice(0, -1);
const isTruthy = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value));

export const commonHelpers: Helpers = {
  camel,
  pascal,
  snake: (text: string) => snakeCase(text),
  kebab: (text: string) => kebabCase(text),
  upper: (text: string) => constantCase(text),
  concat: (...args: unknown[]) => operands(args).join(""),
  json: (value: unknown) => JSON.stringify(value),
  prettyJson: (value: unknown) => JSON.stringify(value, null, 2),
  /** `{{comment doc "    /// "}}` starts each line with the prefix. */
  comment: (text: string, prefix: string) =>
    commentLines(text)
      .map((line) => prefix + line)
      .join("\n"),
  /** Prose for one cell of a Markdown table. */
  cell: (text: string) => commentLines(text).join(" ").replaceAll("|", "\\|"),
  eq: (left: unknown, right: unknown) => left === right,
  not: (value: unknown) => !isTruthy(value),
  and: (...args: unknown[]) => operands(args).every(isTruthy),
  or: (...args: unknown[]) => operands(args).some(isTruthy),
  /** The items whose `key` is set: `{{#each (where operations "public")}}`. */
  where: (items: Record<string, unknown>[], key: string) => items.filter((item) => isTruthy(item[key])),
};
