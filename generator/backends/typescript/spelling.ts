import type { Option, TypeRef } from "../../model/model.ts";

const KEYWORDS = new Set(
  `await break case catch class const continue debugger default delete do else enum eval export extends false finally
  for function if implements import in instanceof interface let new null package private protected public return
  static super switch this throw true try typeof var void while with yield options operations`.split(/\s+/),
);

export function identifier(name: string): string {
  // `arguments` cannot be a parameter in strict mode, and `args` is what everyone writes.
  if (name === "arguments") return "args";
  return KEYWORDS.has(name) ? `${name}_` : name;
}

export function optionName(name: string, isDuration: boolean): string {
  return isDuration ? `${name}Ms` : name;
}

export function optionKey(option: Option): string {
  return optionName(option.name, option.type.kind === "duration");
}

/** `namespace` qualifies named types, as in `types.Tool`. */
export function typeName(type: TypeRef, namespace = ""): string {
  switch (type.kind) {
    case "string":
    case "boolean":
      return type.kind;
    case "integer":
    case "number":
    case "duration":
      return "number";
    case "json":
      return "JsonValue";
    case "object":
      return "JsonObject";
    case "array":
      return `${typeName(type.of, namespace)}[]`;
    case "map":
      return `Record<string, ${typeName(type.of, namespace)}>`;
    case "oneOrMany":
      return `(${typeName(type.of, namespace)} | ${typeName(type.of, namespace)}[])`;
    default:
      return namespace + type.name;
  }
}

/** The import of the JSON types that `code` mentions, if any. */
export function jsonImport(code: string, from: string): string {
  const used = ["JsonObject", "JsonValue", "UnknownTag"].filter((name) => new RegExp(`\\b${name}\\b`).test(code));
  return used.length === 0 ? "" : `import type { ${used.join(", ")} } from "${from}";\n`;
}
