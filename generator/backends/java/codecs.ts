/** The expressions that read and write a value of each type. */
import type { Field, TypeRef, VariantTest } from "../../model/model.ts";
import { quote } from "./spelling.ts";

/** Reads from the `Input` named `in`. */
export function read(type: TypeRef): string {
  if ("of" in type) return `in.${type.kind}(() -> ${read(type.of)})`;
  if (type.kind === "union") return `Unions.read${type.name}(in)`;
  if (type.kind === "enum") return `${type.name}.of(in.string())`;
  if (type.kind === "struct") return `${type.name}.read(in)`;
  return `in.${scalarMethod(type)}()`;
}

export function readField({ type }: Field): string {
  return type.kind === "json" ? read(type) : `in.isNull() ? null : ${read(type)}`;
}

/** Writes to the `Output` named `out`. */
export function write(type: TypeRef, value: string, depth = 1): string {
  const item = depth === 1 ? "item" : `item${depth}`;
  if ("of" in type) return `out.${type.kind}(${value}, ${item} -> ${write(type.of, item, depth + 1)})`;
  if (type.kind === "union") return `Unions.write${type.name}(out, ${value})`;
  if (type.kind === "enum") return `out.string(${value}.value())`;
  if (type.kind === "struct") return `${value}.write(out)`;
  return `out.${scalarMethod(type)}(${value})`;
}

function scalarMethod({ kind }: TypeRef): string {
  return kind === "boolean" ? "bool" : kind;
}

export function variantCondition(tests: VariantTest[]): string {
  const list = (items: string[]): string => items.map((item) => quote(item)).join(", ");
  const test = ({ path, values }: VariantTest): string =>
    values.length === 0 ? `in.has(${list(path)})` : `List.of(${list(values)}).contains(in.textAt(${list(path)}))`;
  return tests.map(test).join(" && ");
}

/** Converts a `Json` with the public API alone, as a driver must. */
export function fromJson(type: TypeRef, json: string, depth = 1): string {
  const item = `item${depth}`;
  if ("of" in type) return `${type.kind}(${json}, ${item} -> ${fromJson(type.of, item, depth + 1)})`;
  if ("name" in type) return `sextet.${type.name}.fromJson(${json})`;
  if (type.kind === "duration") return `Duration.ofMillis(${json}.asLong())`;
  const accessors: Record<string, string> = { string: "String", integer: "Long", number: "Double", boolean: "Boolean" };
  return type.kind in accessors ? `${json}.as${accessors[type.kind]}()` : json;
}
