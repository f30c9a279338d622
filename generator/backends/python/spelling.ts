import { snakeCase } from "change-case";
import type { Field, TypeRef } from "../../model/model.ts";

const KEYWORDS =
  `and as assert async await break class continue def del elif else except finally for from global if import
  in is lambda nonlocal not or pass raise return self try while with yield`.split(/\s+/);
/** A member with one of these names would hide it from the annotations of its class. */
const USED_IN_ANNOTATIONS = ["bool", "dict", "float", "int", "list", "msgspec", "str", "types"];
/** What a method takes or uses beside its arguments. */
const METHOD_NAMES = "cancel deadline dump headers meta on_progress operations options params refresh timeout".split(
  " ",
);

export function identifier(name: string): string {
  const snake = snakeCase(name);
  return KEYWORDS.includes(snake) || USED_IN_ANNOTATIONS.includes(snake) ? `${snake}_` : snake;
}

export function argumentName(name: string): string {
  return METHOD_NAMES.includes(identifier(name)) ? `${identifier(name)}_` : identifier(name);
}

export function literal(value: unknown): string {
  if (value === undefined) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  return Array.isArray(value) ? `(${value.map(literal).join(", ")},)` : JSON.stringify(value);
}

/** A value of the spec, where a duration is in milliseconds and Python wants seconds. */
export function valueLiteral(type: TypeRef, value: unknown): string {
  return literal(type.kind === "duration" ? (value as number) / 1000 : value);
}

const SCALARS = {
  string: "str",
  integer: "int",
  number: "float",
  duration: "float",
  boolean: "bool",
  json: "Any",
  object: "dict[str, Any]",
};

/** `namespace` qualifies named types, as in `types.Tool`. */
export function typeName(type: TypeRef, namespace: string): string {
  if ("name" in type) return namespace + type.name;
  if (!("of" in type)) return SCALARS[type.kind];
  if (type.kind === "oneOrMany") throw new Error("The Python back end has no form for one-or-many values");
  return type.kind === "array" ? `list[${typeName(type.of, namespace)}]` : `dict[str, ${typeName(type.of, namespace)}]`;
}

export function fieldType({ type, required, nullable }: Field, namespace: string): string {
  return typeName(type, namespace) + (type.kind !== "json" && (nullable || !required) ? " | None" : "");
}

/** Free-form JSON can be null, so there only UNSET can mean absent. */
export function absentValue({ type }: Field): string {
  return type.kind === "json" ? "msgspec.UNSET" : "None";
}

/** What follows a field's annotation in its class. */
export function fieldDefault(field: Field): string {
  // msgspec refuses these characters in a key. Such a key then fails the fast path, and `dump` undoes the escapes.
  const key = field.wire.replace(/["\\%\p{Cc}]/gu, encodeURIComponent);
  const fallback = field.required ? undefined : absentValue(field);
  if (key === identifier(field.name) && !field.emptyWhenAbsent) return fallback ? ` = ${fallback}` : "";
  const settings = [
    fallback && `default=${fallback}`,
    field.emptyWhenAbsent && "default_factory=list",
    key !== identifier(field.name) && `name=${literal(key)}`,
  ];
  return ` = msgspec.field(${settings.filter(Boolean).join(", ")})`;
}

/** The imports that `code` needs, among those that generated modules may use. */
export function importsFor(code: string, candidates: Record<string, string[]>): string[] {
  const withoutText = code.replace(/"""[^]*?"""|"(?:[^"\\\n]|\\.)*"/g, "");
  const isUsed = (name: string): boolean => new RegExp(`(?<![.\\w])${name}\\b`).test(withoutText);
  return Object.entries(candidates).flatMap(([module, names]) => {
    if (names.length === 0) return isUsed(module) ? [`import ${module}`] : [];
    const used = names.filter(isUsed);
    return used.length === 0 ? [] : [`from ${module} import ${used.join(", ")}`];
  });
}
