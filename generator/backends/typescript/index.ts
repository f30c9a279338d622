import * as estree from "prettier/plugins/estree";
import * as babel from "prettier/plugins/babel";
import { format } from "prettier/standalone";
import type { Backend, Files } from "../../backend.ts";
import type { Message, Rule, Struct, Topic, TypeRef, VariantTest } from "../../model/model.ts";
import { clientMethods } from "./methods.ts";
import { identifier, optionKey, optionName, typeName } from "./spelling.ts";
import { wireTypes } from "./wire-types.ts";

const quote = JSON.stringify;

function member(owner: string, key: string): string {
  return /^[A-Za-z_$][\w$]*$/.test(key) ? `${owner}.${key}` : `${owner}[${quote(key)}]`;
}

/** A call that checks `value` against the type, naming `where` if it does not fit. */
function check(type: TypeRef, value: string, where: string): string {
  if ("of" in type) return `read.${type.kind}(${value}, ${where}, ${reader(type.of)})`;
  return `${reader(type)}(${value}, ${where})`;
}

function reader(type: TypeRef): string {
  if ("of" in type) return `(item, place) => ${check(type, "item", "place")}`;
  return "name" in type ? `read${type.name}` : `read.${type.kind}`;
}

function variantTest({ path, values }: VariantTest): string {
  const value = path.length === 1 ? member("object", path[0]!) : `read.at(object, ${quote(path)})`;
  if (values.length === 0) return `read.isSet(${value})`;
  return `(${values.map((wanted) => `${value} === ${quote(wanted)}`).join(" || ")})`;
}

function condition({ conditions }: Rule): string {
  const tests = conditions.map(({ fact, values, is }) => {
    if (is !== undefined) return is ? fact.name : `!${fact.name}`;
    return `(${values.map((value) => `${fact.name} === ${quote(value)}`).join(" || ")})`;
  });
  return tests.join(" && ");
}

function messageText({ parts }: Message): string {
  const escape = (text: string): string => text.replace(/[`\\]|\$(?=\{)/g, "\\$&");
  const pieces = parts.map((part) => ("text" in part ? escape(part.text) : `\${${identifier(part.param.name)}}`));
  return `\`${pieces.join("")}\``;
}

export const backend: Backend = {
  optionName,
  methodName: (name) => name,
  reservedTypes:
    `Array CallOptions Channel ChannelSink Client ClientOptions Command Endpoint ErrorKind JsonObject JsonValue McpError Object
    Fetch Handler HandlerContext Promise Record ResourceSubscriptions String Transport UnknownTag`.split(/\s+/),

  helpers: (model) => ({
    identifier,
    optionKey,
    type: (type: TypeRef) => typeName(type, "types."),
    member,
    check: (type: TypeRef, value: string, where: string) => check(type, value, quote(where)),
    reader,
    hasChecks: ({ constants, fields }: Struct) =>
      constants.length > 0 || fields.some(({ required, type }) => required || type.kind !== "json"),
    variantCondition: (tests: VariantTest[]) => tests.map(variantTest).join(" && "),
    condition,
    messageText,
    timeoutOption: (name: string) => optionKey(model.options.find((option) => option.name === name)!),
  }),

  async files(model): Promise<Files> {
    const topicFile = async (topic: Topic) => [`src/generated/types/${topic.name}.ts`, await wireTypes(topic)] as const;
    const types = await Promise.all(model.topics.map(topicFile));
    return new Map<string, string>([...types, ["src/generated/methods.ts", clientMethods(model)]]);
  },

  format(path, text) {
    if (!path.endsWith(".ts")) return text;
    return format(text, { parser: "babel-ts", plugins: [babel, estree], printWidth: 120 });
  },
};
