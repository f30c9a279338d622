/** How Java spells names, types, literals and comments. */
import { constantCase } from "change-case";
import { commentLines } from "../../helpers.ts";
import type { Field, TypeRef } from "../../model/model.ts";

const KEYWORDS = `abstract assert boolean break byte case catch char class const continue default do double else enum
  extends false final finally float for goto if implements import instanceof int interface long native new null package
  private protected public return short static strictfp super switch synchronized this throw throws transient true try
  void volatile while yield`;
const OBJECT_METHODS = "clone equals finalize getClass hashCode notify notifyAll toString wait";
const GENERATED_NAMES = "build builder callOptions fetchPage in toJson";
const TAKEN = new Set(`${KEYWORDS} ${OBJECT_METHODS} ${GENERATED_NAMES}`.split(/\s+/));

const SCALARS = {
  string: "String",
  integer: "Long",
  number: "Double",
  boolean: "Boolean",
  json: "Json",
  object: "Json",
  duration: "Duration",
};
const PRIMITIVES: Record<string, string> = { integer: "long", number: "double", boolean: "boolean" };
/** Leaves room for the indent of a nested member. */
const ONE_LINE_COMMENT = 88;

export const quote = JSON.stringify;

export function identifier(name: string): string {
  return TAKEN.has(name) ? `${name}_` : name;
}

export function boxedType(type: TypeRef): string {
  if (type.kind === "oneOrMany") throw new Error("the Java SDK has no type for one item or many");
  if ("of" in type) return type.kind === "array" ? `List<${boxedType(type.of)}>` : `Map<String, ${boxedType(type.of)}>`;
  return "name" in type ? type.name : SCALARS[type.kind];
}

export function plainType(type: TypeRef): string {
  return PRIMITIVES[type.kind] ?? boxedType(type);
}

export function mayBeNull({ required, nullable }: Field): boolean {
  return !required || nullable;
}

export function fieldType(field: Field): string {
  return mayBeNull(field) ? boxedType(field.type) : plainType(field.type);
}

export function isPrimitive(field: Field): boolean {
  return fieldType(field) !== boxedType(field.type);
}

export function literal(type: TypeRef, value: unknown): string {
  if (type.kind === "duration") return `Duration.ofMillis(${value}L)`;
  if (type.kind === "integer") return `${value}L`;
  if (type.kind === "enum") return `${type.name}.${constantCase(`${value}`)}`;
  if ("of" in type) return `List.of(${(value as unknown[]).map((item) => literal(type.of, item)).join(", ")})`;
  return quote(value);
}

/** A doc comment, with a `@param` tag for each field. Prose stays prose: it opens no tag and no element. */
export function javadoc(doc: string, params: { name: string; doc: string }[] = []): string {
  const escape = (text: string): string => text.replace(/[&<>@]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  const tags = params.flatMap((param) => commentLines(`@param ${identifier(param.name)} ${escape(param.doc)}`));
  const lines = [...commentLines(escape(doc)), ...(tags.length > 0 ? ["", ...tags] : [])];
  if (lines.length === 1 && lines[0]!.length <= ONE_LINE_COMMENT) return `/** ${lines[0]} */`;
  return ["/**", ...lines.map((line) => ` * ${line}`.trimEnd()), " */"].join("\n");
}
