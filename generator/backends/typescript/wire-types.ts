import { compile, type JSONSchema } from "json-schema-to-typescript";
import { commentLines } from "../../helpers.ts";
import type { NamedType, Struct, Topic } from "../../model/model.ts";
import { jsonImport, typeName } from "./spelling.ts";

const COMPILE_OPTIONS = { bannerComment: "", format: false, additionalProperties: false };

/** The declarations of one topic. Every reference is given by name, so nothing is declared twice. */
export async function wireTypes(topic: Topic): Promise<string> {
  const declarations = await Promise.all(
    topic.types.map((type) => compile(schemaOf(type), type.name, COMPILE_OPTIONS)),
  );
  const body = declarations.join("\n");
  const imports = topic.imports.map(
    ({ topic: from, names }) => `import type { ${names.join(", ")} } from "./${from}.js";`,
  );
  const heading = commentLines(topic.doc).map((line) => `// ${line}`);
  return [...heading, "", jsonImport(body, "../../json.js") + imports.join("\n"), "", body].join("\n");
}

function schemaOf(type: NamedType): JSONSchema {
  const description = commentLines(type.doc).join("\n");
  if (type.kind === "struct") return { description, ...objectSchema(type) };
  if (type.kind === "enum") {
    const known = type.values.map(({ value }) => JSON.stringify(value));
    return { description, tsType: [...known, ...(type.closed ? [] : ["(string & {})"])].join(" | ") };
  }
  const unknown =
    type.tag === undefined ? "{ readonly unknownVariant?: never }" : `{ ${JSON.stringify(type.tag)}: UnknownTag }`;
  return { description, tsType: [...type.variants.map(({ name }) => name), unknown].join(" | ") };
}

function objectSchema({ constants, fields }: Struct): JSONSchema {
  const properties: Record<string, JSONSchema> = {};
  for (const { wire, value } of constants) properties[wire] = { tsType: JSON.stringify(value) };
  for (const { wire, doc, type, nullable } of fields) {
    properties[wire] = {
      description: commentLines(doc).join("\n"),
      tsType: typeName(type) + (nullable ? " | null" : ""),
    };
  }
  const required = [...constants, ...fields.filter((field) => field.required)].map(({ wire }) => wire);
  return { type: "object", properties, required };
}
