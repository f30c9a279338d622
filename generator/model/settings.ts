/** The options, callbacks and constants of an SDK. */
import type { Spec } from "../../spec/loader/load.ts";
import type { Callback, Constant, Handler, Option, TypeRef } from "./model.ts";
import { buildStruct, typeRef } from "./types.ts";

export const OPTION_TYPES: Record<string, TypeRef> = {
  string: { kind: "string" },
  integer: { kind: "integer" },
  boolean: { kind: "boolean" },
  duration: { kind: "duration" },
  stringMap: { kind: "map", of: { kind: "string" } },
};

type Features = Record<string, boolean>;

export function existsWith(features: Features, { feature, unless }: { feature?: string; unless?: string }): boolean {
  return (feature === undefined || features[feature] === true) && (unless === undefined || !features[unless]);
}

/** An option's type is one of `OPTION_TYPES`, a type's name, or such a name and `[]`. */
function optionType(spec: Spec, type: string): TypeRef {
  if (type.endsWith("[]")) return { kind: "array", of: optionType(spec, type.slice(0, -2)) };
  return OPTION_TYPES[type] ?? typeRef(spec, { $ref: type });
}

export function buildOptions(spec: Spec, features: Features): Option[] {
  const options = Object.entries(spec.options).filter(([, option]) => existsWith(features, option));
  return options.map(([name, option]) => ({
    name,
    doc: option.description,
    type: optionType(spec, option.type),
    hasDefault: option.default !== undefined,
    default: option.default,
    positive: option.type === "integer" || option.type === "duration",
  }));
}

export function buildCallbacks(spec: Spec): Callback[] {
  const { fields } = buildStruct(spec, "SubscriptionFilter");
  const forNotifications = Object.values(spec.notifications).flatMap(({ callback, method, params }): Callback[] => {
    if (!callback) return [];
    const filter = fields.find(({ wire }) => wire === callback.filter);
    return [
      { name: callback.name, doc: callback.description, payload: typeRef(spec, { $ref: params }), method, filter },
    ];
  });
  const forText = Object.entries(spec.callbacks).map(([name, { description }]): Callback => ({
    name,
    doc: description,
    payload: { kind: "string" },
  }));
  return [...forNotifications, ...forText];
}

export function buildHandlers(spec: Spec, features: Features): Handler[] {
  const handlers = Object.entries(spec.handlers).filter(([, handler]) => existsWith(features, handler));
  return handlers.map(([name, { description, params, result }]) => ({
    name,
    doc: description,
    params: typeRef(spec, { $ref: params }),
    result: typeRef(spec, { $ref: result }),
  }));
}

export function buildConstants(spec: Spec): Constant[] {
  return Object.entries(spec.constants).map(([name, { value, unit, description }]) => {
    let type: TypeRef = { kind: "string" };
    if (Array.isArray(value)) type = { kind: "array", of: type };
    if (typeof value === "number") type = { kind: unit ? "duration" : "integer" };
    return { name, doc: description, type, value };
  });
}
