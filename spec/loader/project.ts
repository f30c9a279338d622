/** Turns the merged schema into plain JSON Schema for one era. */
import { type Era, inEra, type Schema } from "./format.ts";
import type { Spec } from "./load.ts";

/** An object schema with the members of its `allOf` bases copied in. Its own members win. */
export function flatten(spec: Spec, schema: Schema): Schema {
  if (!schema.allOf) return schema;
  const { allOf, ...own } = schema;
  const parts = [...allOf.map((base) => flatten(spec, spec.$defs[base.$ref!]!)), own];
  const union = (pick: (part: Schema) => string[] | undefined): string[] => [
    ...new Set(parts.flatMap((part) => pick(part) ?? [])),
  ];
  return {
    ...own,
    properties: Object.assign({}, ...parts.map((part) => part.properties)),
    required: union((part) => part.required),
    "x-required": {
      legacy: union((part) => part["x-required"]?.legacy),
      modern: union((part) => part["x-required"]?.modern),
    },
  };
}

export interface Projection {
  era: Era;
  /** Whether members that an extension adds to core types are included. */
  extensions: boolean;
}

/** Every type of the era, without marks. A `$ref` is still a bare type name. */
export function projectSchema(spec: Spec, projection: Projection): Record<string, Schema> {
  const types = Object.entries(spec.$defs).filter(
    ([, schema]) => inEra(schema["x-eras"], projection.era) && !schema["x-local"],
  );
  return Object.fromEntries(types.map(([name, schema]) => [name, project(flatten(spec, schema), projection)]));
}

function project(marked: Schema, projection: Projection): Schema {
  const schema = marked["x-shape"]?.[projection.era] ?? marked;
  const keywords = Object.entries(schema).filter(([key]) => !key.startsWith("x-") && key !== "default");
  const plain: Schema = Object.fromEntries(keywords);
  if (schema.items) plain.items = project(schema.items, projection);
  if (schema.additionalProperties) plain.additionalProperties = project(schema.additionalProperties, projection);
  if (schema.anyOf) plain.anyOf = schema.anyOf.map((branch) => project(branch, projection));
  if (schema.properties) {
    const members = Object.entries(schema.properties).filter(([, member]) => isIncluded(member, projection));
    plain.properties = Object.fromEntries(members.map(([key, member]) => [key, project(member, projection)]));
    const required = [...(schema.required ?? []), ...(schema["x-required"]?.[projection.era] ?? [])];
    plain.required = [...new Set(required)].filter((key) => key in plain.properties!);
  }
  return plain;
}

function isIncluded(member: Schema, { era, extensions }: Projection): boolean {
  return inEra(member["x-eras"], era) && (extensions || !member["x-extension"]);
}
