import { split } from "change-case";
import type { Field, TypeRef } from "../../model/model.ts";

const INITIALISMS = ["ca", "http", "id", "ids", "json", "mime", "rpc", "ttl", "uri", "url"];
const KEYWORDS = `break case chan const continue default defer else fallthrough for func go goto if import interface map
  package range return select struct switch type var`.split(/\s+/);
/** What a generated method declares or uses beside its arguments. */
const TAKEN_IN_METHODS = "any bool c context ctx err error int64 iter json nil options params raw string".split(" ");
/** The methods that every struct has. */
const TAKEN_IN_STRUCTS = ["MarshalJSON", "UnmarshalJSON"];

function word(text: string): string {
  const lower = text.toLowerCase();
  if (lower === "ids") return "IDs";
  return INITIALISMS.includes(lower) ? lower.toUpperCase() : lower[0]!.toUpperCase() + lower.slice(1);
}

export function exported(name: string): string {
  const spelled = split(name).map(word).join("");
  return TAKEN_IN_STRUCTS.includes(spelled) ? `${spelled}Field` : spelled;
}

export function unexported(name: string): string {
  const [first, ...rest] = split(name);
  const spelled = first!.toLowerCase() + rest.map(word).join("");
  return KEYWORDS.includes(spelled) || TAKEN_IN_METHODS.includes(spelled) ? `${spelled}Arg` : spelled;
}

const SCALARS = {
  string: "string",
  integer: "int64",
  number: "float64",
  boolean: "bool",
  duration: "time.Duration",
  json: "json.RawMessage",
  object: "json.RawMessage",
};

/** `namespace` qualifies named types, as in `sextet.Tool`. */
export function typeName(type: TypeRef, namespace = ""): string {
  if ("name" in type) return namespace + exported(type.name);
  if (!("of" in type)) return SCALARS[type.kind];
  if (type.kind === "oneOrMany") throw new Error("The Go back end has no form for one-or-many values");
  return (type.kind === "array" ? "[]" : "map[string]") + typeName(type.of, namespace);
}

export function isRaw({ kind }: TypeRef): boolean {
  return kind === "json" || kind === "object";
}

/** A field that may be absent is a pointer, unless its type has a nil of its own. */
export function isPointer({ type, required, nullable }: Field): boolean {
  return (nullable || !required) && !isRaw(type) && !("of" in type) && type.kind !== "union";
}

export function fieldType(field: Field): string {
  return (isPointer(field) ? "*" : "") + typeName(field.type);
}

export function literal(type: TypeRef, value: unknown): string {
  if (type.kind === "duration") return `${value} * time.Millisecond`;
  if (Array.isArray(value)) return `[]string{\n${value.map((item) => `${JSON.stringify(item)},\n`).join("")}}`;
  return JSON.stringify(value);
}

/** The name that `read` and `write` functions have for a type that holds no other. */
function codecName(type: TypeRef): string {
  return "name" in type
    ? exported(type.name)
    : ({ json: "Raw", object: "RawObject" }[type.kind as string] ?? exported(type.kind));
}

export function readCall(type: TypeRef): string {
  if (type.kind === "enum") return `${exported(type.name)}(readString(d))`;
  if (!("of" in type)) return `read${codecName(type)}(d)`;
  const simple = /^(\w+)\(d\)$/.exec(readCall(type.of))?.[1];
  const item = simple ?? `func(d *decoder) ${typeName(type.of)} { return ${readCall(type.of)} }`;
  return `read${type.kind === "array" ? "List" : "Map"}(d, ${item})`;
}

export function writeCall(type: TypeRef, value: string): string {
  if (type.kind === "enum") return `writeString(e, string(${value}))`;
  if (type.kind === "union") return `writeVariant(e, ${value})`;
  if (!("of" in type)) return `write${codecName(type)}(e, ${value})`;
  const body = writeCall(type.of, "item");
  const simple = /^(\w+)\(e, item\)$/.exec(body)?.[1];
  const item = simple ?? `func(e *encoder, item ${typeName(type.of)}) { ${body} }`;
  return `write${type.kind === "array" ? "List" : "Map"}(e, ${value}, ${item})`;
}
