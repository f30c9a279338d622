/** Turns the schema's definitions into structs, enums and unions. */
import { ERAS, type Schema } from "../../spec/loader/format.ts";
import type { Spec } from "../../spec/loader/load.ts";
import { flatten } from "../../spec/loader/project.ts";
import type { Field, NamedType, Struct, TypeRef, Union, Variant } from "./model.ts";
import { camel, fieldName } from "./names.ts";

const SCALARS = ["string", "integer", "number", "boolean"] as const;

/** What a definition becomes. An alias has no type of its own: its uses get what it stands for. */
export function kindOf(schema: Schema): NamedType["kind"] | "alias" {
  if (schema["x-opaque"] || schema["x-oneOrMany"]) return "alias";
  if (schema.enum) return "enum";
  if (schema.anyOf) return "union";
  return schema.properties || schema.allOf ? "struct" : "alias";
}

export function typeRef(spec: Spec, schema: Schema): TypeRef {
  const target = schema.$ref === undefined ? schema : spec.$defs[schema.$ref]!;
  if (schema["x-opaque"]) return { kind: target.type === "object" ? "object" : "json" };
  if (schema.$ref !== undefined) {
    const kind = kindOf(target);
    return kind === "alias" ? typeRef(spec, target) : { kind, name: schema.$ref };
  }
  if (schema["x-oneOrMany"]) return { kind: "oneOrMany", of: typeRef(spec, schema.anyOf![0]!) };

  const types = [schema.type ?? []].flat().filter((type) => type !== "null");
  if (types.length !== 1) return { kind: "json" };
  const scalar = SCALARS.find((kind) => kind === types[0]);
  if (scalar) return { kind: scalar };
  if (types[0] === "array") return { kind: "array", of: typeRef(spec, schema.items ?? {}) };
  if (schema.additionalProperties) return { kind: "map", of: typeRef(spec, schema.additionalProperties) };
  return { kind: "object" };
}

/** The named types of an SDK that has the given features. */
export function buildTypes(spec: Spec, features: Record<string, boolean>): Map<string, NamedType> {
  const isWanted = (name: string): boolean => {
    const { "x-feature": feature, "x-abstract": abstract } = spec.$defs[name]!;
    return !abstract && (feature === undefined || features[feature] === true);
  };
  const types = new Map<string, NamedType>();
  for (const name of Object.keys(spec.$defs).filter(isWanted)) {
    const schema = spec.$defs[name]!;
    const kind = kindOf(schema);
    const doc = schema.description!;
    if (kind === "struct") types.set(name, buildStruct(spec, name));
    if (kind === "union") types.set(name, buildUnion(spec, name, isWanted));
    if (kind === "enum") {
      const values = schema.enum!.map((value) => ({ name: camel(value), value }));
      types.set(name, { kind, name, doc, closed: schema["x-closed"] ?? false, values });
    }
  }
  for (const union of types.values()) {
    if (union.kind !== "union") continue;
    for (const variant of union.variants) (types.get(variant.name) as Struct).unions.push(union.name);
  }
  return types;
}

export function buildStruct(spec: Spec, name: string): Struct {
  const schema = flatten(spec, spec.$defs[name]!);
  const members = Object.entries(schema.properties ?? {});
  const fields = members.filter(([, member]) => member.const === undefined).map(([wire]) => field(spec, schema, wire));
  // Required fields first, and the envelope's own fields last.
  const rank = ({ required, wire }: Field): number => (required ? 0 : ["_meta", "resultType"].includes(wire) ? 2 : 1);
  return {
    kind: "struct",
    name,
    doc: schema.description!,
    fields: fields.sort((left, right) => rank(left) - rank(right)),
    constants: members.flatMap(([wire, member]) =>
      member.const === undefined ? [] : { wire, value: `${member.const}` },
    ),
    unions: [],
  };
}

function field(spec: Spec, owner: Schema, wire: string): Field {
  const member = owner.properties![wire]!;
  const inEveryEra = ERAS.every((era) => owner["x-required"]?.[era]?.includes(wire));
  const required = inEveryEra || (owner.required?.includes(wire) ?? false);
  const type = typeRef(spec, member);
  const target = member.$ref === undefined ? undefined : spec.$defs[member.$ref];
  const eraNote = member["x-eras"]?.length === 1 ? ` Only in the ${member["x-eras"][0]} era.` : "";
  return {
    wire,
    name: fieldName(wire),
    doc: (member.description ?? target?.description ?? `The ${fieldName(wire)} member.`) + eraNote,
    type,
    required,
    nullable: required && type.kind !== "json" && [member.type ?? target?.type].flat().includes("null"),
    emptyWhenAbsent: required && member.default !== undefined,
    managed: member["x-managed"] ?? false,
  };
}

function buildUnion(spec: Spec, name: string, isWanted: (name: string) => boolean): Union {
  const { anyOf, description, "x-tag": tag } = spec.$defs[name]!;
  const branches = anyOf!.filter((branch) => isWanted(branch.$ref!));
  const variants = branches.map((branch): Variant => {
    const struct = branch.$ref!;
    if (tag !== undefined) {
      const value = `${flatten(spec, spec.$defs[struct]!).properties![tag]!.const}`;
      return { name: struct, label: camel(value), tag: value, tests: [{ path: [tag], values: [value] }] };
    }
    const tests = Object.entries(branch["x-when"]!).map(([path, values]) => ({
      path: path.split("."),
      values: values === "present" ? [] : values,
    }));
    return { name: struct, label: variantLabel(struct, name), tests };
  });
  return { kind: "union", name, doc: description!, tag, variants };
}

/** The words of a variant's name that its union's name lacks: `BlobResourceContents` is `blob`. */
function variantLabel(variant: string, union: string): string {
  const words = (name: string): string[] => name.split(/(?=[A-Z])/);
  const own = words(variant).filter((word) => !words(union).includes(word));
  return camel(own.join("") || variant);
}

/** The named types that a type mentions. */
export function dependencies(type: NamedType): string[] {
  const namesIn = (ref: TypeRef): string[] => ("name" in ref ? [ref.name] : "of" in ref ? namesIn(ref.of) : []);
  if (type.kind === "struct") return [...new Set(type.fields.flatMap((member) => namesIn(member.type)))];
  return type.kind === "union" ? type.variants.map((variant) => variant.name) : [];
}
