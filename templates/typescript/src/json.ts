/** Any JSON value. An integer that a `number` cannot hold exactly is a `bigint`. */
export type JsonValue = null | boolean | number | bigint | string | JsonValue[] | JsonObject;

export interface JsonObject {
  [key: string]: JsonValue;
}

/**
 * The tag of a variant that this SDK does not know. At run time it is the server's own string, and
 * the object has all its members. The separate type keeps narrowing exact for the known variants.
 */
export declare enum UnknownTag {
  Unknown = "unknown",
}

const LONG_INTEGER = /(?:^|[:,[])\s*-?\d{16}/;
const QUOTE_ESCAPE_OR_NUMBER = /"|\\.|-?\d[\d.eE+-]*/gs;
const INTEGER = /^-?[1-9]\d{15,}$/;

/** Long integers cross the built-in JSON functions as strings with a prefix that no peer can guess. */
function newMark(): string {
  return `bigint-${crypto.randomUUID()}:`;
}

/** `JSON.parse`, except that integers beyond 2^53 come back exact, as `bigint`. */
export function parseJson(text: string): JsonValue {
  if (!LONG_INTEGER.test(text)) return JSON.parse(text) as JsonValue;
  const mark = newMark();
  let inString = false;
  const marked = text.replace(QUOTE_ESCAPE_OR_NUMBER, (token) => {
    if (token === '"') inString = !inString;
    const isUnsafe = !inString && INTEGER.test(token) && !Number.isSafeInteger(Number(token));
    return isUnsafe ? `"${mark}${token}"` : token;
  });
  return JSON.parse(marked, (_, value: unknown) =>
    typeof value === "string" && value.startsWith(mark) ? BigInt(value.slice(mark.length)) : value,
  ) as JsonValue;
}

/** Returns nothing for text that is not JSON, such as a banner on stdout. */
export function tryParseJson(text: string): JsonValue | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** `JSON.stringify`, except that a `bigint` is written as an integer. */
export function stringifyJson(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    const mark = newMark();
    const marked = JSON.stringify(value, (_, member: unknown) => (typeof member === "bigint" ? mark + member : member));
    return marked.replace(new RegExp(`"${mark}(-?\\d+)"`, "g"), "$1");
  }
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
