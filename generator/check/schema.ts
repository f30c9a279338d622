import type { Schema } from "../../spec/loader/format.ts";
import type { Spec } from "../../spec/loader/load.ts";
import { flatten } from "../../spec/loader/project.ts";
import type { Path } from "../../spec/loader/source.ts";
import { camel, EXTRA_FIELD, fieldName, isSpellable } from "../model/names.ts";
import { kindOf } from "../model/types.ts";
import { requireDistinct, requireKnown } from "./references.ts";

export function checkSchema(spec: Spec): void {
  const definitions = Object.entries(spec.$defs);
  const names = Object.keys(spec.$defs);
  for (const [name, schema] of definitions) {
    for (const [path, { $ref }] of subschemas(["$defs", name], schema)) {
      if ($ref !== undefined) requireKnown(spec, [...path, "$ref"], "type", $ref, names);
    }
  }
  checkCycles(spec);
  for (const [name, schema] of definitions) {
    const path = ["$defs", name];
    const feature = schema["x-feature"];
    if (feature !== undefined) requireKnown(spec, path, "feature", feature, Object.keys(spec.features));
    if (schema["x-abstract"]) continue;
    const kind = kindOf(schema);
    if (kind === "struct") checkStruct(spec, path, schema);
    if (kind === "union") checkUnion(spec, path, schema);
    if (kind === "enum") checkNames(spec, "value", enumNames(path, schema));
    if (kind === "alias" && !schema["x-oneOrMany"]) checkUse(spec, path, schema);
  }
}

function* subschemas(path: Path, schema: Schema): Generator<[Path, Schema]> {
  yield [path, schema];
  for (const key of ["items", "additionalProperties"] as const) {
    if (schema[key]) yield* subschemas([...path, key], schema[key]);
  }
  for (const key of ["properties", "allOf", "anyOf", "x-shape"] as const) {
    for (const [step, child] of Object.entries(schema[key] ?? {})) yield* subschemas([...path, key, step], child);
  }
}

function checkCycles(spec: Spec): void {
  const done = new Set<string>();
  const visit = (name: string, trail: string[]): void => {
    if (done.has(name)) return;
    for (const [path, { $ref, "x-opaque": opaque }] of subschemas(["$defs", name], spec.$defs[name]!)) {
      if ($ref === undefined || opaque) continue;
      if (trail.includes($ref)) {
        const cycle = [...trail.slice(trail.indexOf($ref)), $ref].join(" -> ");
        throw spec.error(path, `a type cannot contain itself (${cycle}); mark this use "x-opaque: true"`);
      }
      visit($ref, [...trail, $ref]);
    }
    done.add(name);
  };
  for (const name of Object.keys(spec.$defs)) visit(name, [name]);
}

function checkStruct(spec: Spec, path: Path, schema: Schema): void {
  for (const [index, base] of (schema.allOf ?? []).entries()) {
    if (kindOf(spec.$defs[base.$ref!]!) !== "struct") {
      throw spec.error([...path, "allOf", index], `${base.$ref} has no properties to inherit`);
    }
  }
  const { properties = {}, required = [], "x-required": byEra = {} } = flatten(spec, schema);
  const keys = Object.keys(properties);
  for (const key of [...required, ...Object.values(byEra).flat()]) {
    requireKnown(spec, [...path, "required"], "property", key, keys);
  }
  const fields = keys.map((key) => ({ name: fieldName(key), path: [...path, "properties", key] }));
  checkNames(spec, "field name", [{ name: EXTRA_FIELD, path: ["the field for unknown members"] }, ...fields]);
  for (const [key, member] of Object.entries(properties)) checkUse(spec, [...path, "properties", key], member);
}

/** A use of a type is a scalar, a list, a map, free-form JSON or a reference: never a definition. */
function checkUse(spec: Spec, path: Path, schema: Schema): void {
  if (schema["x-opaque"]) return;
  if (kindOf(schema) !== "alias") {
    throw spec.error(path, "an object, enum or union needs a name: define it under $defs and use $ref here");
  }
  if (schema.$ref !== undefined && spec.$defs[schema.$ref]!["x-abstract"]) {
    throw spec.error(path, `${schema.$ref} is abstract, so it can only stand in allOf`);
  }
  if (schema.default !== undefined && schema.type !== "array") {
    throw spec.error([...path, "default"], "only a list can have a default");
  }
  for (const key of ["items", "additionalProperties"] as const) {
    if (schema[key]) checkUse(spec, [...path, key], schema[key]);
  }
}

function checkUnion(spec: Spec, path: Path, schema: Schema): void {
  const tag = schema["x-tag"];
  const labels = schema.anyOf!.map((branch, index) => {
    const at = [...path, "anyOf", index];
    const target = branch.$ref === undefined ? undefined : spec.$defs[branch.$ref]!;
    if (!target || kindOf(target) !== "struct" || target["x-abstract"]) {
      throw spec.error(at, "a variant must be a $ref to an object type");
    }
    if (tag === undefined) {
      if (!branch["x-when"]) throw spec.error(at, "nothing picks this variant: give it x-when, or the union x-tag");
      return { name: camel(branch.$ref!), path: at };
    }
    const value = flatten(spec, target).properties?.[tag]?.const;
    if (value === undefined) throw spec.error(at, `${branch.$ref} needs a const in its "${tag}" property`);
    return { name: camel(`${value}`), path: at };
  });
  checkNames(spec, "variant", labels);
}

function enumNames(path: Path, schema: Schema): { name: string; path: Path }[] {
  return schema.enum!.map((value, index) => ({ name: camel(value), path: [...path, "enum", index] }));
}

function checkNames(spec: Spec, what: string, entries: { name: string; path: Path }[]): void {
  const unspellable = entries.find(({ name }) => !isSpellable(name));
  if (unspellable) throw spec.error(unspellable.path, `a ${what} must be in ASCII and start with a letter`);
  requireDistinct(spec, what, entries);
}
