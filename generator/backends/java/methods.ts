/** The signatures of the client's methods. */
import { constantCase } from "change-case";
import type { Field, Operation, Struct } from "../../model/model.ts";
import { fieldType, identifier, javadoc } from "./spelling.ts";

interface Overload {
  docComment: string;
  parameters: string;
  /** The arguments that pass the parameters on to the overload that has them all. */
  forwarded: string;
  isFull: boolean;
}

const CALL_OPTIONS = "callOptions";

/** A method comes with and without its optional arguments, and each of those with and without call options. */
export function overloads(doc: string, args: Field[]): Overload[] {
  const required = args.filter((arg) => arg.required);
  const argumentLists = required.length < args.length ? [required, args] : [args];
  return argumentLists.flatMap((given) =>
    [false, true].map((withOptions) => ({
      docComment: javadoc(doc, given),
      parameters: [...given.map(parameter), ...(withOptions ? [`CallOptions ${CALL_OPTIONS}`] : [])].join(", "),
      forwarded: [
        ...args.map((arg) => (given.includes(arg) ? identifier(arg.name) : "null")),
        withOptions ? CALL_OPTIONS : "CallOptions.DEFAULT",
      ].join(", "),
      isFull: withOptions && given === args,
    })),
  );
}

function parameter(arg: Field): string {
  return `${arg.type.kind === "object" ? "Map<String, ?>" : fieldType(arg)} ${identifier(arg.name)}`;
}

/** Builds an operation's params from the parameters of its method. */
export function newParams({ name, params }: Operation): string {
  const value = (field: Field): string => {
    if (field.managed) return "null";
    const given = identifier(field.name);
    return field.type.kind === "object" ? `Operations.${constantCase(name)}.argument(${given})` : given;
  };
  return `new ${params.name}(${[...params.fields.map(value), "null"].join(", ")})`;
}

/** A lambda that makes the params of a later round from those of the first. */
export function resend({ name, fields }: Struct): string {
  const ofRound = ["inputResponses", "requestState"];
  const values = fields.map((field) =>
    ofRound.includes(field.name) ? field.name : `first.${identifier(field.name)}()`,
  );
  return `(first, ${ofRound.join(", ")}) -> new ${name}(${[...values, "first.extra()"].join(", ")})`;
}
