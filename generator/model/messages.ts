import type { Spec } from "../../spec/loader/load.ts";
import type { Message, MessageParam } from "./model.ts";

export const OPTION_PLACEHOLDER = /\{@(\w+)\}/g;
const PARAM_PLACEHOLDER = /(\{\w+(?::int)?\})/;

export function buildMessages(spec: Spec, optionName: (name: string) => string): Message[] {
  return Object.entries(spec.messages).map(([name, { kind, text }]) => {
    const spelled = text.replace(OPTION_PLACEHOLDER, (_, option: string) => optionName(option));
    // Splitting on a group leaves the placeholders at the odd positions.
    const parts = spelled
      .split(PARAM_PLACEHOLDER)
      .map((piece, index) => (index % 2 === 1 ? { param: parseParam(piece) } : { text: piece }))
      .filter((part) => part.text !== "") as Message["parts"];
    const params = new Map(parts.flatMap((part) => ("param" in part ? [[part.param.name, part.param] as const] : [])));
    return { name, kind, params: [...params.values()], parts };
  });
}

function parseParam(placeholder: string): MessageParam {
  const [name, type] = placeholder.slice(1, -1).split(":");
  return { name: name!, type: { kind: type === "int" ? "integer" : "string" } };
}
