/** Tool arguments that are mirrored into HTTP headers, so that a gateway can route without reading the body. */
import { PARAM_HEADER_KEY, PARAM_HEADER_PREFIX, PARAM_HEADER_TYPES, SCHEMA_DATA_KEYS } from "./generated/constants.js";
import { decideParamHeader } from "./generated/decisions.js";
import * as messages from "./generated/messages.js";
import { encodeHeaderValue, type Headers, isHeaderName } from "./headers.js";
import { isObject, type JsonObject, type JsonValue } from "./json.js";
import { at } from "./read.js";

/** The path of the argument for each header name. */
export type ParamHeaders = Map<string, string[]>;

const PROBLEMS = {
  failUnreachable: messages.headerUnreachable,
  failToken: messages.headerNotToken,
  failRepeated: messages.headerRepeated,
  failType: messages.headerWrongType,
};

/** Returns the headers of an input schema, or what is wrong with one of them. */
export function findParamHeaders(inputSchema: JsonObject): ParamHeaders | string {
  const headers: ParamHeaders = new Map();
  const taken = new Set<string>();
  // A subschema has a path only while a chain of `properties` leads to it.
  const waiting: [schema: JsonValue, path: string[] | undefined][] = [[inputSchema, []]];
  for (const [schema, path] of waiting) {
    if (typeof schema !== "object" || schema === null) continue;
    for (const [key, value] of Object.entries(schema)) {
      if (key === "properties" && isObject(value)) {
        for (const [name, member] of Object.entries(value)) waiting.push([member, path && [...path, name]]);
      } else if (key === PARAM_HEADER_KEY) {
        const name = typeof value === "string" ? value : "";
        const action = decideParamHeader({
          reachable: path !== undefined && path.length > 0,
          isToken: isHeaderName(name),
          repeated: taken.has(name.toLowerCase()),
          primitive: isPrimitive(schema as JsonObject),
        });
        if (action !== "mirror") return PROBLEMS[action](JSON.stringify(name));
        headers.set(name, path!);
        taken.add(name.toLowerCase());
      } else if (typeof value === "object" && !SCHEMA_DATA_KEYS.includes(key)) {
        waiting.push([value, undefined]);
      }
    }
  }
  return headers;
}

function isPrimitive({ type }: JsonObject): boolean {
  const types = [type].flat().filter((name) => name !== "null");
  return types.length === 1 && PARAM_HEADER_TYPES.includes(types[0] as string);
}

/** The headers for one call. An argument that is absent, null or no scalar has none. */
export function mirror(headers: ParamHeaders, args: unknown): Headers {
  const mirrored: Headers = {};
  for (const [name, path] of headers) {
    const value = at(args, path);
    if (!["string", "boolean", "number", "bigint"].includes(typeof value)) continue;
    if (typeof value !== "string" && Math.abs(Number(value)) > Number.MAX_SAFE_INTEGER) {
      throw messages.unsafeHeaderInteger(name);
    }
    mirrored[PARAM_HEADER_PREFIX + name.toLowerCase()] = encodeHeaderValue(`${value}`);
  }
  return mirrored;
}
