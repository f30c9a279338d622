import { format } from "@wasm-fmt/gofmt";
import type { HelperOptions } from "handlebars";
import type { Backend } from "../../backend.ts";
import type { Field, Message, Option, Rule, TypeRef, VariantTest } from "../../model/model.ts";
import {
  exported,
  fieldType,
  isPointer,
  isRaw,
  literal,
  readCall,
  typeName,
  unexported,
  writeCall,
} from "./spelling.ts";

const quote = JSON.stringify;
const STANDARD_PACKAGES = [
  "context",
  "encoding/json",
  "errors",
  "fmt",
  "iter",
  "net/http",
  "slices",
  "strconv",
  "time",
];

function choiceValue(choice: string, value: string): string {
  return unexported(choice) + exported(value);
}

function condition({ conditions }: Rule): string {
  const tests = conditions.map(({ fact, values, is }) => {
    const name = `f.${unexported(fact.name)}`;
    if (is !== undefined) return is ? name : `!${name}`;
    const any = values.map((value) => `${name} == ${choiceValue(fact.choice!, value)}`).join(" || ");
    return values.length > 1 && conditions.length > 1 ? `(${any})` : any;
  });
  return tests.join(" && ");
}

function variantTest({ path, values }: VariantTest): string {
  const keys = path.map((key) => quote(key)).join(", ");
  if (values.length === 0) return `d.has(${keys})`;
  if (values.length === 1) return `d.tag(${keys}) == ${quote(values[0])}`;
  return `slices.Contains([]string{${values.map((value) => quote(value)).join(", ")}}, d.tag(${keys}))`;
}

function messageText({ parts, params }: Message): string {
  if (params.length === 0) return quote(parts.map((part) => ("text" in part ? part.text : "")).join(""));
  const pattern = parts.map((part) => ("text" in part ? part.text.replaceAll("%", "%%") : "%v")).join("");
  const values = parts.flatMap((part) => ("param" in part ? [unexported(part.param.name)] : []));
  return `fmt.Sprintf(${quote(pattern)}, ${values.join(", ")})`;
}

function optionType({ type }: Option): string {
  if (type.kind === "integer") return "int";
  return (type.kind === "struct" ? "*" : "") + typeName(type);
}

/** Puts before its block the standard packages that the block uses. */
function withImports(this: unknown, options: HelperOptions): string {
  const body = options.fn(this);
  const code = body.replace(/"(?:[^"\\\n]|\\.)*"|\/\/.*/g, "");
  const used = STANDARD_PACKAGES.filter((path) =>
    new RegExp(`(?<![.\\w])${path.split("/").at(-1)}\\.[A-Z]`).test(code),
  );
  const lines = [...used.map((path) => quote(path)), ...(options.hash.also ? ["", quote(options.hash.also)] : [])];
  return lines.length === 0 ? body : `import (\n${lines.join("\n")}\n)\n${body}`;
}

export const backend: Backend = {
  optionName: exported,
  methodName: exported,
  reservedTypes:
    `Accept CallOption Channel ChannelSink Client Command Connect Endpoint Error ErrorKind HTTP Http Options ResourcePolicy
    Transport Unknown Via WebSocket`.split(/\s+/),

  helpers: () => ({
    exported,
    unexported,
    literal,
    fieldType,
    isPointer,
    isRaw,
    readCall,
    optionType,
    choiceValue,
    condition,
    messageText,
    withImports,
    type: (type: TypeRef) => typeName(type),
    qualifiedType: (type: TypeRef) => typeName(type, "sextet."),
    writeField: (field: Field) => writeCall(field.type, `${isPointer(field) ? "*" : ""}v.${exported(field.name)}`),
    argumentType: (field: Field) => (isRaw(field.type) ? "any" : fieldType(field)),
    mustBePresent: ({ required, nullable, emptyWhenAbsent }: Field) => required && !nullable && !emptyWhenAbsent,
    variantCondition: (tests: VariantTest[]) => tests.map(variantTest).join(" && "),
    takesRaw: (args: Field[]) => args.some(({ type }) => isRaw(type)),
    uncapitalised: (text: string) => text[0]!.toLowerCase() + text.slice(1),
    hasField: (fields: Field[], wire: string) => fields.some((field) => field.wire === wire && isPointer(field)),
  }),

  format: (path, text) => (path.endsWith(".go") ? format(text) : text),
};
