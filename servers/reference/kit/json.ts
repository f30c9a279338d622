import { isLosslessNumber, isSafeNumber, LosslessNumber, parse, stringify } from "lossless-json";

export type JsonObject = Record<string, unknown>;

/** A double holds any number of 15 digits, unless its exponent is out of range. */
const MAYBE_INEXACT = /\d[\d.]{15}|\d[eE][+-]?\d{3}/;

/** Parses JSON. A number that a double would change stays as its text. */
export function parseJson(text: string): unknown {
  if (!MAYBE_INEXACT.test(text)) return JSON.parse(text);
  return parse(text, undefined, (number) => (isSafeNumber(number) ? Number(number) : new LosslessNumber(number)));
}

export function stringifyJson(value: unknown, indent?: number): string {
  return stringify(value, undefined, indent) ?? "null";
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isLosslessNumber(value);
}
