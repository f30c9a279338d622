/** The options, callbacks and constants of an SDK. */
import type { Spec } from "../../spec/loader/load.ts";
import type { Callback, Constant, Option, TypeRef } from "./model.ts";
import { typeRef } from "./types.ts";

export const OPTION_TYPES: Record<string, TypeRef> = {
  string: { kind: "string" },
  integer: { kind: "integer" },
  boolean: { kind: "boolean" },
  duration: { kind: "duration" },
  stringMap: { kind: "map", of: { kind: "string" } },
};

export function buildOptions(spec: Spec): Option[] {
  return Object.entries(spec.options).map(([name, option]) => ({
    name,
    doc: option.description,
    type: OPTION_TYPES[option.type] ?? typeRef(spec, { $ref: option.type }),
    hasDefault: option.default !== undefined,
    default: option.default,
    positive: option.type === "integer" || option.type === "duration",
  }));
}

export function buildCallbacks(spec: Spec): Callback[] {
  const forNotifications = Object.values(spec.notifications).flatMap(({ callback, method, params }): Callback[] => {
    if (!callback) return [];
    return [{ name: callback.name, doc: callback.description, payload: typeRef(spec, { $ref: params }), method }];
  });
  const forText = Object.entries(spec.callbacks).map(([name, { description }]): Callback => ({
    name,
    doc: description,
    payload: { kind: "string" },
  }));
  return [...forNotifications, ...forText];
}

export function buildConstants(spec: Spec): Constant[] {
  return Object.entries(spec.constants).map(([name, { value, unit, description }]) => {
    let type: TypeRef = { kind: "string" };
    if (Array.isArray(value)) type = { kind: "array", of: type };
    if (typeof value === "number") type = { kind: unit ? "duration" : "integer" };
    return { name, doc: description, type, value };
  });
}
