/** Reduces the many ways to write a JSON Schema to one, so that two can be compared. */
import type { Schema } from "../../spec/loader/format.ts";

export type Definitions = Record<string, Schema>;

export interface Shape {
  /** The definition that it came from, if it was a reference. */
  name?: string;
  /** What can be compared as text: the JSON types, the allowed values, the format and the bounds. */
  facets: Record<string, string>;
  properties: Record<string, Schema>;
  required: string[];
  items?: Schema;
  values?: Schema;
  branches: Schema[];
}

const BOUNDS = ["format", "minimum", "maximum", "maxItems"] as const;

export class Shaper {
  /** The definitions that have been looked into. */
  readonly reached = new Set<string>();

  constructor(readonly definitions: Definitions) {}

  shape(schema: Schema): Shape {
    const plain = this.resolve(schema);
    const values = valuesOf(plain);
    const facets: Record<string, string> = {
      type: typesOf(plain).sort().join(" or "),
      values: values.sort().join(", "),
    };
    // A bound at the edge of JavaScript's integers is left by a schema generator, and means none.
    for (const key of BOUNDS.filter((bound) => Math.abs(Number(plain[bound])) !== Number.MAX_SAFE_INTEGER)) {
      if (plain[key] !== undefined) facets[key] = `${plain[key]}`;
    }
    const { properties = {}, required = [], items, additionalProperties: rest, anyOf = [] } = plain;
    const isOpen = rest === undefined || Object.keys(rest).length === 0;
    return {
      name: nameOf(schema),
      facets,
      properties,
      required,
      items,
      values: isOpen ? undefined : rest,
      branches: anyOf,
    };
  }

  /** A union of objects as one object, which requires what all of them require. */
  fold(branches: Schema[]): Schema {
    const objects = branches.map((branch) => this.resolve(branch));
    const keys = [...new Set(objects.flatMap(({ properties = {} }) => Object.keys(properties)))];
    const member = (key: string): Schema => {
      const variants = objects.flatMap(({ properties }) => properties?.[key] ?? []);
      return variants.every((variant) => variant.const !== undefined) ? { anyOf: variants } : variants[0]!;
    };
    return {
      type: "object",
      properties: Object.fromEntries(keys.map((key) => [key, member(key)])),
      required: keys.filter((key) => objects.every(({ required }) => required?.includes(key))),
    };
  }

  /** Follows references, merges `allOf`, and flattens `anyOf`. */
  private resolve(schema: Schema): Schema {
    const name = nameOf(schema);
    if (name !== undefined) {
      this.reached.add(name);
      return this.resolve(this.definitions[name]!);
    }
    if (schema.allOf) return this.merge([...schema.allOf, { ...schema, allOf: undefined }]);
    if (!schema.anyOf) return schema;

    const branches = schema.anyOf.flatMap((branch) => this.resolve(branch).anyOf ?? [branch]);
    const resolved = branches.map((branch) => this.resolve(branch));
    if (resolved.some((branch) => typesOf(branch).some((type) => type === "object" || type === "array"))) {
      return { anyOf: branches };
    }
    const values = resolved.flatMap(valuesOf);
    return { type: [...new Set(resolved.flatMap(typesOf))], enum: values.length > 0 ? values : undefined };
  }

  private merge(parts: Schema[]): Schema {
    const objects = parts.map((part) => this.resolve(part)).map((part) => (part.anyOf ? this.fold(part.anyOf) : part));
    return {
      type: "object",
      properties: Object.assign({}, ...objects.map(({ properties }) => properties)),
      required: objects.flatMap(({ required }) => required ?? []),
    };
  }
}

export function nameOf({ $ref }: Schema): string | undefined {
  return $ref?.split("/").at(-1);
}

function valuesOf(schema: Schema): string[] {
  return schema.const === undefined ? [...(schema.enum ?? [])] : [`${schema.const}`];
}

function typesOf(schema: Schema): string[] {
  return [schema.type ?? (typeof schema.const === "string" ? "string" : [])].flat();
}
