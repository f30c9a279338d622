import { readdirSync } from "node:fs";
import { join } from "node:path";
import { format } from "@wasm-fmt/clang-format";
import { constantCase } from "change-case";
import type { Backend } from "../../backend.ts";
import { ROOT } from "../../languages.ts";
import type { Field, Message, Rule, Struct, TypeRef } from "../../model/model.ts";
import { fromJson, read, readField, variantCondition, write } from "./codecs.ts";
import { newParams, overloads, resend } from "./methods.ts";
import {
  boxedType,
  fieldType,
  identifier,
  isPrimitive,
  javadoc,
  literal,
  mayBeNull,
  plainType,
  quote,
} from "./spelling.ts";

const STYLE = JSON.stringify({
  BasedOnStyle: "Google",
  AlignAfterOpenBracket: "AlwaysBreak",
  AllowShortBlocksOnASingleLine: "Never",
  AllowShortEnumsOnASingleLine: false,
  BinPackParameters: "OnePerLine",
  ReflowComments: "IndentOnly",
  SortIncludes: "Never",
});
/** Stands in a template where the imports of `JDK_CLASSES` go. */
const IMPORTS = "JDK_IMPORTS\n";
const JDK_CLASSES = `java.net.URI java.net.http.HttpClient java.time.Duration java.util.LinkedHashMap java.util.List
  java.util.Map java.util.Objects java.util.Optional java.util.concurrent.CompletableFuture java.util.function.Consumer
  java.util.function.Function`.split(/\s+/);
const JAVA_LANG = `Boolean Builder Class Double Error Exception Integer Long Math Number Object Override Process Record
  Runnable String System Thread Throwable Unknown Void`.split(/\s+/);
const COMMENT_OR_STRING = /\/\*[^]*?\*\/|\/\/.*|"(?:\\.|[^"\\])*"/g;

const simpleName = (name: string): string => name.slice(name.lastIndexOf(".") + 1);

/** The spec's types share one package with the runtime, so that the runtime can stay package-private. */
function runtimeClasses(): string[] {
  const files = readdirSync(join(ROOT, "templates/java/src/main/java/sextet"));
  return files.flatMap((file) => /^([A-Z]\w*)\.java/.exec(file)?.[1] ?? []);
}

function withImports(text: string): string {
  const words = new Set(text.replace(COMMENT_OR_STRING, "").split(/\W+/));
  const used = JDK_CLASSES.filter((name) => words.has(simpleName(name)));
  return text.replace(IMPORTS, used.map((name) => `import ${name};\n`).join(""));
}

function condition({ conditions }: Rule): string {
  const tests = conditions.map(({ fact, values, is }) => {
    const name = identifier(fact.name);
    if (is !== undefined) return is ? name : `!${name}`;
    const anyOf = values.map((value) => `${name} == ${fact.choice}.${constantCase(value)}`).join(" || ");
    return values.length > 1 && conditions.length > 1 ? `(${anyOf})` : anyOf;
  });
  return tests.join(" && ");
}

function messageText({ parts }: Message): string {
  const pieces = parts.map((part) => ("text" in part ? quote(part.text) : identifier(part.param.name)));
  // Without text among the first two, the plus would add numbers.
  return [...(parts.slice(0, 2).some((part) => "text" in part) ? [] : ['""']), ...pieces].join(" + ");
}

function recordDoc({ doc, fields }: Struct): string {
  const components = fields.map((field) => ({ ...field, doc: field.doc + (mayBeNull(field) ? " May be null." : "") }));
  return javadoc(doc, [...components, { name: "extra", doc: "The members that this SDK does not know." }]);
}

export const backend: Backend = {
  optionName: identifier,
  methodName: identifier,
  reservedTypes: [...runtimeClasses(), ...JDK_CLASSES.map(simpleName), ...JAVA_LANG],

  helpers: (model) => ({
    className: (name: string) => name,
    id: identifier,
    type: plainType,
    boxedType,
    fieldType,
    isPrimitive,
    mayBeNull,
    literal,
    javadoc: (doc: string) => javadoc(doc),
    recordDoc,
    optional: (fields: Field[]) => fields.filter((field) => !field.required),
    read,
    readField,
    write: (type: TypeRef, value: string) => write(type, value),
    fromJson: (type: TypeRef, json: string) => fromJson(type, json),
    variantCondition,
    condition,
    messageText,
    overloads,
    newParams,
    resend,
    textList: (items: string[]) => literal({ kind: "array", of: { kind: "string" } }, items),
    catalogLists: () =>
      (model.types.find(({ name }) => name === "Catalog") as Struct).fields.map((field) =>
        model.operations.find(({ paging }) => paging?.inCatalog && paging.items.wire === field.wire),
      ),
  }),

  format: (path, text) => (path.endsWith(".java") ? format(withImports(text), path, STYLE) : text),
};
