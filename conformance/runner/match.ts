import { isObject, type JsonObject, stringifyJson } from "../../servers/reference/kit/json.ts";

/** Something that a case wanted, and what came instead. */
export class Mismatch extends Error {
  constructor(
    message: string,
    readonly expected?: unknown,
    readonly actual?: unknown,
  ) {
    super(message);
  }
}

const OPERATORS: Record<string, (operand: unknown, actual: unknown) => boolean> = {
  $absent: (operand, actual) => (actual === undefined) === operand,
  $exact: (operand, actual) => difference(operand, actual, "", true) === undefined,
  $not: (operand, actual) => difference(operand, actual, "", false) !== undefined,
  $length: (operand, actual) => (typeof actual === "string" || Array.isArray(actual)) && actual.length === operand,
  $matches: (operand, actual) => typeof actual === "string" && new RegExp(operand as string, "is").test(actual),
};

/**
 * Says where `actual` departs from the pattern. Lists and scalars must be equal. An object may have more
 * members than its pattern, unless `exact` is set.
 */
export function difference(pattern: unknown, actual: unknown, path: string, exact: boolean): string | undefined {
  const compare = (keys: (string | number)[]): string | undefined =>
    keys
      .map((key) => difference((pattern as JsonObject)[key], (actual as JsonObject)[key], `${path}.${key}`, exact))
      .find(Boolean);

  if (Array.isArray(pattern)) {
    if (!Array.isArray(actual) || actual.length !== pattern.length) return `${path} is not a list of ${pattern.length}`;
    return compare([...pattern.keys()]);
  }
  if (!isObject(pattern)) return isSameScalar(pattern, actual) ? undefined : `${path} differs`;

  const keys = Object.keys(pattern);
  if (!exact && keys.length > 0 && keys.every((key) => Object.hasOwn(OPERATORS, key))) {
    const failed = keys.find((key) => !OPERATORS[key]!(pattern[key], actual));
    return failed && `${path} fails ${failed}`;
  }
  if (!isObject(actual)) return `${path} is not an object`;
  return compare(exact ? Object.keys({ ...pattern, ...actual }) : keys);
}

function isSameScalar(left: unknown, right: unknown): boolean {
  // Exact numbers are objects, which compare by their text.
  return (
    left === right || (typeof left === "object" && right !== undefined && stringifyJson(left) === stringifyJson(right))
  );
}

export function assertMatch(what: string, pattern: unknown, actual: unknown): void {
  const problem = difference(pattern, actual, what, false);
  if (problem) throw new Mismatch(problem, pattern, actual);
}

/** Fills in `${name}` and `{$repeat: [text, times]}`. A string that is one placeholder takes the value's type. */
export function substitute<Value>(value: Value, lookUp: (name: string) => unknown): Value {
  if (typeof value === "string") {
    const whole = /^\$\{(\w+)\}$/.exec(value);
    if (whole) return lookUp(whole[1]!) as Value;
    return value.replace(/\$\{(\w+)\}/g, (_, name: string) => `${lookUp(name)}`) as Value;
  }
  if (Array.isArray(value)) return value.map((item) => substitute(item, lookUp)) as Value;
  if (!isObject(value)) return value;
  if (Array.isArray(value.$repeat)) return `${value.$repeat[0]}`.repeat(value.$repeat[1]) as Value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, substitute(item, lookUp)])) as Value;
}
