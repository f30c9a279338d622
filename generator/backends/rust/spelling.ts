/** How Rust spells names, types and literals. */
import { snakeCase } from "change-case";
import { commentLines } from "../../helpers.ts";
import type { Field, Option, TypeRef } from "../../model/model.ts";
import { pascal } from "../../model/names.ts";

const KEYWORDS = `abstract as async await become box break const continue do dyn else enum extern false final fn for gen
  if impl in let loop macro match mod move mut override priv pub ref return static struct trait true try type typeof
  unsafe unsized use virtual where while yield`.split(/\s+/);
/** These cannot be raw identifiers. */
const PATH_KEYWORDS = ["crate", "self", "super"];
const TAKEN_VARIANTS = ["Self", "Unknown"];
const SCALARS = {
  string: "String",
  integer: "i64",
  number: "f64",
  boolean: "bool",
  json: "Json",
  object: "JsonObject",
  duration: "Duration",
};

export function identifier(name: string): string {
  const snake = snakeCase(name);
  if (PATH_KEYWORDS.includes(snake)) return `${snake}_`;
  return KEYWORDS.includes(snake) ? `r#${snake}` : snake;
}

/** A format string cannot name a raw identifier. */
export function placeholder(name: string): string {
  return identifier(name).replace(/^r#(.*)/, "$1_");
}

export function variant(name: string): string {
  return TAKEN_VARIANTS.includes(pascal(name)) ? `${pascal(name)}Value` : pascal(name);
}

export function quote(text: string): string {
  const escaped = text
    .replace(/["\\]/g, "\\$&")
    .replace(/[\p{Cc}\p{Cf}]/gu, (character) => `\\u{${character.codePointAt(0)!.toString(16)}}`);
  return `"${escaped}"`;
}

export function digits(value: number): string {
  return value.toLocaleString("en-US").replaceAll(",", "_");
}

/** A doc comment, in which nothing reads as a link, a tag or a list. */
export function doc(text: string, indent: string): string {
  const escape = (line: string): string => line.replace(/[[\]<>*]|^[-+#]/g, "\\$&");
  return commentLines(text)
    .map((line) => `${indent}/// ${escape(line)}`)
    .join("\n");
}

/** `prefix` is the path to the public types. */
export function typeName(type: TypeRef, prefix = ""): string {
  if ("name" in type) return prefix + type.name;
  if (!("of" in type)) return (prefix && ["json", "object"].includes(type.kind) ? prefix : "") + SCALARS[type.kind];
  if (type.kind === "oneOrMany") throw new Error("the Rust SDK has no type for x-oneOrMany");
  const item = typeName(type.of, prefix);
  return type.kind === "array" ? `Vec<${item}>` : `BTreeMap<String, ${item}>`;
}

export function fieldType({ type, required, nullable }: Field, prefix = ""): string {
  return required && !nullable ? typeName(type, prefix) : `Option<${typeName(type, prefix)}>`;
}

/** The type of an option or a constant, whose integers are counts. */
export function settingType(type: TypeRef): string {
  return type.kind === "integer" ? "usize" : typeName(type, "types::");
}

export function literal(type: TypeRef, value: NonNullable<Option["default"]>): string {
  if (type.kind === "duration") return `Duration::from_millis(${digits(value as number)})`;
  if (type.kind === "integer") return digits(value as number);
  if (type.kind === "number") return Number.isInteger(value) ? `${value}.0` : `${value}`;
  if (type.kind === "enum") return `types::${type.name}::${variant(value as string)}`;
  return typeof value === "string" ? quote(value) : `${value}`;
}
