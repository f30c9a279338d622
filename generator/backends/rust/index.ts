import { constantCase, snakeCase } from "change-case";
import type { Backend } from "../../backend.ts";
import type * as model from "../../model/model.ts";
import { assignment, fit, ifAll, wrapLiteral } from "./layout.ts";
import { argumentName, driverArgument, parameter, writeArgument } from "./methods.ts";
import { doc, fieldType, identifier, literal, placeholder, quote, settingType, typeName, variant } from "./spelling.ts";

function condition({ conditions }: model.Rule): string {
  const tests = conditions.map(({ fact, values, is }) => {
    const subject = `facts.${identifier(fact.name)}`;
    if (is !== undefined) return is ? subject : `!${subject}`;
    const choices = values.map((value) => `${fact.choice}::${variant(value)}`);
    return choices.length === 1 ? `${subject} == ${choices[0]}` : `matches!(${subject}, ${choices.join(" | ")})`;
  });
  return ifAll(tests);
}

function variantTest({ path, values }: model.VariantTest): string {
  const member = path.map(quote).join(".");
  return values.length === 0 ? member : `${member} = ${values.map(quote).join(" | ")}`;
}

function messageText({ parts }: model.Message): string {
  const pieces = parts.map((part) =>
    "text" in part ? part.text.replace(/[{}]/g, "$&$&") : `{${placeholder(part.param.name)}}`,
  );
  return wrapLiteral("        ", quote(pieces.join("")));
}

function constant({ name, type, value }: model.Constant): string {
  const left = `pub(crate) const ${constantCase(name)}`;
  if (Array.isArray(value)) return assignment(`${left}: &[&str]`, "&[", value.map(quote), "];");
  return assignment(`${left}: ${type.kind === "string" ? "&str" : settingType(type)}`, "", [literal(type, value)], ";");
}

function caching({ option, clearedBy }: NonNullable<model.Operation["cache"]>): string {
  const isOn = option === undefined ? "|_| true" : `|settings| settings.${identifier(option)}`;
  const fields = [`is_on: ${isOn}`, `cleared_by: &[${clearedBy.map(quote).join(", ")}]`];
  return fit("    ", "caching: Some(Caching { ", fields, " }),");
}

/** Whether the topic's file names a type that neither it nor the prelude defines. */
function needsImports({ imports, types }: model.Topic): boolean {
  const fields = types.flatMap((type) => (type.kind === "struct" ? type.fields : []));
  return imports.length > 0 || fields.some((field) => /\b(Json|JsonObject|BTreeMap)\b/.test(fieldType(field)));
}

export const backend: Backend = {
  optionName: (name) => snakeCase(name),
  methodName: identifier,
  reservedTypes: "BTreeMap Default From Into Json JsonObject Option Self String Vec".split(" "),

  helpers: ({ topics }) => ({
    identifier,
    placeholder,
    variant,
    quote,
    doc,
    literal,
    settingType,
    condition,
    messageText,
    constant,
    caching,
    needsImports,
    argumentName,
    writeArgument,
    type: (type: model.TypeRef) => typeName(type, "types::"),
    fieldType: (field: model.Field) => fieldType(field),
    /** The fields that `new` takes, and the others. */
    needed: (fields: model.Field[]) => fields.filter(isNeeded),
    defaulted: (fields: model.Field[]) => fields.filter((field) => !isNeeded(field)),
    hasField: ({ fields }: model.Struct, wire: string) => fields.some((field) => field.wire === wire),
    variantTests: (tests: model.VariantTest[]) => tests.map(variantTest).join(" && "),
    patterns: (values: (string | number)[]) =>
      values.map((value) => (typeof value === "string" ? quote(value) : value)).join(" | "),
    modules: () => topics.map(({ name }) => snakeCase(name)).sort(),
    signature: (name: string, args: model.Field[], returns: string) =>
      fit("    ", `pub fn ${identifier(name)}(`, ["&self", ...args.map(parameter)], `) -> ${returns} {`),
    driverCall: (name: string, args: model.Field[]) =>
      fit("            ", `let call = Client::${identifier(name)}(`, ["client", ...args.map(driverArgument)], ");"),
  }),

  format: (_, text) => text,
};

function isNeeded({ required, nullable, emptyWhenAbsent }: model.Field): boolean {
  return required && !nullable && !emptyWhenAbsent;
}
