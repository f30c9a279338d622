import { type MethodDeclarationStructure, type OptionalKind, Project, Scope } from "ts-morph";
import { commentLines } from "../../helpers.ts";
import type { Field, Model, Operation } from "../../model/model.ts";
import { identifier, jsonImport, typeName } from "./spelling.ts";

type Method = OptionalKind<MethodDeclarationStructure>;

const IMPORTS = `import type { CallOptions } from "../call.js";
import { paginate } from "../paging.js";
import type { Runtime } from "../runtime.js";
import * as operations from "./operations.js";
import type * as types from "./types.js";
`;

/** The base class of `Client`: one method for each public operation, and an iterator for each list. */
export function clientMethods(model: Model): string {
  const file = new Project({ useInMemoryFileSystem: true, skipLoadingLibFiles: true }).createSourceFile("methods.ts");
  const operations = model.operations.filter((operation) => operation.public);
  file.addClass({
    name: "Methods",
    docs: ["The protocol's methods, as a client offers them."],
    isExported: true,
    isAbstract: true,
    ctors: [
      {
        scope: Scope.Protected,
        parameters: [{ name: "runtime", type: "Runtime", scope: Scope.Protected, isReadonly: true }],
      },
    ],
    methods: operations.flatMap((operation) => [call(operation), ...(operation.paging ? [iterator(operation)] : [])]),
  });
  const body = file.getFullText();
  return `${jsonImport(body, "../json.js")}${IMPORTS}\n${body}`;
}

function call({ name, doc, args, params, result, returnsNothing }: Operation): Method {
  const invocation = `this.runtime.invoke(operations.${identifier(name)}, ${paramsLiteral(args, params)}, options)`;
  return {
    name,
    ...signature(doc, args),
    isAsync: returnsNothing,
    returnType: returnsNothing ? "Promise<void>" : `Promise<types.${result.name}>`,
    statements: `${returnsNothing ? "await" : "return"} ${invocation};`,
  };
}

function iterator({ name, params, paging }: Operation): Method {
  const { args, doc, item } = paging!;
  return {
    name: paging!.name,
    ...signature(doc, args),
    returnType: `AsyncGenerator<${typeName(item, "types.")}, void>`,
    statements: `return paginate(this.runtime, operations.${identifier(name)}, ${paramsLiteral(args, params)}, options);`,
  };
}

function signature(doc: string, args: Field[]): Pick<Method, "docs" | "parameters"> {
  const tags = args.map((arg) => ({
    tagName: "param",
    text: `${identifier(arg.name)} ${commentLines(arg.doc).join(" ")}`,
  }));
  const parameters = args.map((arg) => ({
    name: identifier(arg.name),
    // An interface of the user's is not assignable to an index signature, so arguments take any object.
    type: (arg.type.kind === "object" ? "object" : typeName(arg.type, "types.")) + (arg.nullable ? " | null" : ""),
    hasQuestionToken: !arg.required,
  }));
  return {
    docs: [{ description: commentLines(doc).join("\n"), tags }],
    parameters: [...parameters, { name: "options", type: "CallOptions", hasQuestionToken: true }],
  };
}

function paramsLiteral(args: Field[], params: Operation["params"]): string {
  const constants = params.constants.map(({ wire, value }) => `${JSON.stringify(wire)}: ${JSON.stringify(value)}`);
  const members = args.map(({ wire, name }) =>
    wire === identifier(name) ? wire : `${JSON.stringify(wire)}: ${identifier(name)}`,
  );
  return `{ ${[...constants, ...members].join(", ")} }`;
}
