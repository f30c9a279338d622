import { camelCase, pascalCase } from "change-case";

export const camel = (text: string): string => camelCase(text, { mergeAmbiguousCharacters: true });
export const pascal = (text: string): string => pascalCase(text, { mergeAmbiguousCharacters: true });

/** The name of the field that holds a struct's unknown members. */
export const EXTRA_FIELD = "extra";

/** `io.modelcontextprotocol/serverInfo` is `serverInfo`, and `_meta` is `meta`. */
export function fieldName(wire: string): string {
  return camel(wire.slice(wire.lastIndexOf("/") + 1));
}

/** Whether every language can spell a name that came out of `camel`. */
export function isSpellable(name: string): boolean {
  return /^[a-z][A-Za-z0-9]*$/.test(name);
}
