/** How a field of a request is taken as an argument, written out, and passed by the driver. */
import type { Field } from "../../model/model.ts";
import { fieldType, identifier, quote } from "./spelling.ts";

interface Passing {
  type: string;
  /** The method of the runtime's `Params` that writes it. */
  writer: string;
  /** The argument, given the decoded field. */
  from(field: string): string;
}

function passing(field: Field): Passing {
  const { type, required, nullable } = field;
  const writer = (name: string): string => (required ? name : `optional_${name}`);
  if (!nullable && (type.kind === "object" || type.kind === "json")) {
    return { type: "&impl serde::Serialize", writer: writer(type.kind), from: (value) => `&${value}` };
  }
  if (!nullable && type.kind === "string") {
    if (required) return { type: "&str", writer: "text", from: (value) => `&${value}` };
    return { type: "Option<&str>", writer: "text", from: (value) => `${value}.as_deref()` };
  }
  if (!nullable && type.kind === "map" && type.of.kind === "string") {
    return {
      type: "&[(&str, &str)]",
      writer: writer("pairs"),
      from: (value) => (required ? `&pairs(&Some(${value}))` : `&pairs(&${value})`),
    };
  }
  const full = fieldType(field, "types::").replaceAll("BTreeMap", "std::collections::BTreeMap");
  return { type: full, writer: writer("value"), from: (value) => value };
}

/** A method's body has a variable named `params`. */
export function argumentName({ name }: Field): string {
  return name === "params" ? "params_" : identifier(name);
}

export function parameter(field: Field): string {
  return `${argumentName(field)}: ${passing(field).type}`;
}

export function writeArgument(field: Field): string {
  return `params.${passing(field).writer}(${quote(field.wire)}, ${argumentName(field)});`;
}

export function driverArgument(field: Field): string {
  return passing(field).from(`params.${identifier(field.name)}`);
}
