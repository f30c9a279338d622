import { format } from "@wasm-fmt/ruff_fmt";
import { snakeCase } from "change-case";
import type { HelperOptions } from "handlebars";
import type { Backend } from "../../backend.ts";
import { commentLines } from "../../helpers.ts";
import type { Field, Message, Rule, Struct, Topic, TypeRef, Union, VariantTest } from "../../model/model.ts";
import {
  absentValue,
  argumentName,
  fieldDefault,
  fieldType,
  identifier,
  importsFor,
  literal,
  typeName,
  valueLiteral,
} from "./spelling.ts";

const TYPE_MODULE_IMPORTS = {
  typing: ["TYPE_CHECKING", "Any", "ClassVar", "Literal", "TypeAlias"],
  msgspec: [],
  ".._model": ["Model", "Unknown", "keyed_union"],
};

/** A function of a value and its place that returns the value as the type. */
function reader(type: TypeRef): string {
  if ("of" in type) return `read.${type.kind === "map" ? "mapping" : "array"}(${reader(type.of)})`;
  if (type.kind === "enum") return "read.enum";
  if ("name" in type) return `read_${snakeCase(type.name)}`;
  return type.kind === "object" ? "read.json_object" : `read.${type.kind}`;
}

function variantTest({ path, values }: VariantTest): string {
  const value = `read.at(members, ${path.map(literal).join(", ")})`;
  if (values.length === 0) return `${value} is not None`;
  return values.length === 1 ? `${value} == ${literal(values[0])}` : `${value} in (${values.map(literal).join(", ")})`;
}

function condition({ conditions }: Rule): string {
  const tests = conditions.map(({ fact, values, is }) => {
    const name = identifier(fact.name);
    if (is !== undefined) return is ? name : `not ${name}`;
    return values.length === 1 ? `${name} == ${literal(values[0])}` : `${name} in (${values.map(literal).join(", ")})`;
  });
  return tests.join(" and ");
}

function messageText({ parts, params }: Message): string {
  const escape = (text: string): string => (params.length > 0 ? text.replace(/[{}]/g, "$&$&") : text);
  const text = parts.map((part) => ("text" in part ? escape(part.text) : `{${identifier(part.param.name)}}`)).join("");
  return (params.length > 0 ? "f" : "") + literal(text);
}

function docstring(text: string, indent: string): string {
  const lines = commentLines(text);
  if (lines.length === 1 && !/^"|"$/.test(lines[0]!)) return `${indent}"""${lines[0]}"""`;
  return ['"""', ...lines, '"""'].map((line) => indent + line).join("\n");
}

function mentionsModel(type: TypeRef): boolean {
  return "of" in type ? mentionsModel(type.of) : type.kind === "struct" || type.kind === "union";
}

export const backend: Backend = {
  optionName: identifier,
  methodName: identifier,
  reservedTypes:
    `Any CallOptions CancelToken Channel ChannelSink ClassVar Client ClientOptions Command ErrorKind False Literal McpError Model
    None RpcCode True TypeAlias Unknown`.split(/\s+/),

  helpers: (model) => ({
    identifier,
    argumentName,
    literal,
    valueLiteral,
    absentValue,
    fieldDefault,
    docstring,
    reader,
    condition,
    messageText,
    type: (type: TypeRef) => typeName(type, "types."),
    fieldType: (field: Field) => fieldType(field, ""),
    argumentType: (field: Field) => fieldType(field, "types."),
    argumentValue: ({ name, type }: Field) =>
      mentionsModel(type) ? `dump(${argumentName(name)})` : argumentName(name),
    variantCondition: (tests: VariantTest[]) => tests.map(variantTest).join(" and "),
    takesOptionalJson: () =>
      model.operations.some(({ args }) => args.some(({ type, required }) => type.kind === "json" && !required)),
    /** msgspec can pick the variant only by a tag that is the first constant of each. */
    isNativeUnion: ({ tag, variants }: Union) =>
      variants.every(({ name }) => {
        const struct = model.types.find((type) => type.name === name) as Struct;
        return tag !== undefined && struct.constants[0]?.wire === tag;
      }),
    /** Puts before its block the imports that the block turns out to need. */
    withImports(this: Topic, options: HelperOptions) {
      const body = options.fn(this);
      const fromTopics = this.imports.map(({ topic, names }) => [`.${snakeCase(topic)}`, names]);
      const readers = fromTopics.map(([from, names]) => [
        from,
        (names as string[]).map((name) => `read_${snakeCase(name)}`),
      ]);
      const candidates = options.hash.readers
        ? Object.fromEntries(readers)
        : { ...TYPE_MODULE_IMPORTS, ...Object.fromEntries(fromTopics) };
      return `${importsFor(body, candidates).join("\n")}\n${body}`;
    },
  }),

  format: (path, text) =>
    path.endsWith(".py") ? format(text, path, { line_width: 120, indent_style: "space" }) : text,
};
