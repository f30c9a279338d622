import { readFileSync } from "node:fs";
import { join } from "node:path";
import { format } from "@wasm-fmt/clang-format";
import type { Backend } from "../../backend.ts";
import { ROOT } from "../../languages.ts";
import type { Field, Message, Model, Option, Rule, TypeRef, VariantTest } from "../../model/model.ts";
import { argumentType, fieldType, identifier, isBraced, parameter, typeName } from "./spelling.ts";

const STYLE = readFileSync(join(ROOT, "templates", "cpp", ".clang-format"), "utf8");

const quote = JSON.stringify;

function anyOf(tests: string[], isAlone: boolean): string {
  return tests.length === 1 || isAlone ? tests.join(" || ") : `(${tests.join(" || ")})`;
}

function variantCondition(tests: VariantTest[]): string {
  const conditions = tests.map(({ path, values }) => {
    const keys = `{${path.map((key) => quote(key)).join(", ")}}`;
    if (values.length === 0) return `in.has(${keys})`;
    const matches = values.map((value) => `in.text_at(${keys}) == ${quote(value)}`);
    return anyOf(matches, tests.length === 1);
  });
  return conditions.join(" && ");
}

function condition({ conditions }: Rule): string {
  const tests = conditions.map(({ fact, values, is }) => {
    const name = `facts.${identifier(fact.name)}`;
    if (is !== undefined) return is ? name : `!${name}`;
    const matches = values.map((value) => `${name} == ${fact.choice}::${identifier(value)}`);
    return anyOf(matches, conditions.length === 1);
  });
  return tests.join(" && ");
}

function messageText({ parts }: Message): string {
  const pieces = parts.map((part) => {
    if ("text" in part) return quote(part.text);
    const name = parameter(part.param.name);
    return part.param.type.kind === "integer" ? `std::to_string(${name})` : name;
  });
  return `concat({${pieces.join(", ")}})`;
}

function optionDeclaration({ name, type, hasDefault, default: value }: Option): string {
  if (!hasDefault) {
    const optional = type.kind === "map" ? typeName(type) : `std::optional<${typeName(type)}>`;
    return `${optional} ${identifier(name)}{}`;
  }
  const literal = type.kind === "enum" ? `${type.name}::${identifier(`${value}`)}` : quote(value);
  return `${typeName(type)} ${identifier(name)}{${literal}}`;
}

function isCheapToCopy(type: TypeRef, model: Model): boolean {
  if (type.kind !== "enum") return ["integer", "number", "boolean"].includes(type.kind);
  return model.types.some((named) => named.name === type.name && named.kind === "enum" && named.closed);
}

export const backend: Backend = {
  optionName: identifier,
  methodName: identifier,
  reservedTypes:
    `AllResources CallOptions Channel ChannelSink Client ClientOptions Command CurlHook Error ErrorDetails ErrorKind
    Handler Headers Json JsonError JsonMember JsonObject JsonType Known Methods OpenEnum Pages ResourceSelector
    ResourceSubscriptions TemplateVariables Transport`.split(/\s+/),

  helpers: (model) => ({
    identifier,
    parameter,
    type: typeName,
    viewType: (type: TypeRef) => (type.kind === "string" ? "std::string_view" : typeName(type)),
    fieldType,
    argumentType,
    isBraced,
    /** The designated initialisers that move a method's arguments into its params. */
    initialisers(args: Field[]): string {
      const value = ({ name, type }: Field): string =>
        isCheapToCopy(type, model) ? parameter(name) : `std::move(${parameter(name)})`;
      return `{${args.map((arg) => `.${identifier(arg.name)} = ${value(arg)}`).join(", ")}}`;
    },
    mustBePresent: ({ required, nullable, emptyWhenAbsent }: Field) => required && !nullable && !emptyWhenAbsent,
    optionDeclaration,
    variantCondition,
    condition,
    messageText,
  }),

  format: (path, text) => (/\.[ch]pp$/.test(path) ? format(text, path, STYLE) : text),
};
