import type { OptionSpec } from "../../spec/loader/format.ts";
import type { Spec } from "../../spec/loader/load.ts";
import { LANGUAGES } from "../languages.ts";
import { featuresOf } from "../model/build.ts";
import { OPTION_PLACEHOLDER } from "../model/messages.ts";
import { existsWith, OPTION_TYPES } from "../model/settings.ts";
import { requireDistinct, requireKnown } from "./references.ts";

export function checkSettings(spec: Spec): void {
  for (const [name, option] of Object.entries(spec.options)) {
    const types = [...Object.keys(OPTION_TYPES), ...Object.keys(spec.$defs)];
    requireKnown(spec, ["options", name, "type"], "type", option.type.replace(/\[\]$/, ""), types);
    if (!defaultFits(spec, option)) throw spec.error(["options", name, "default"], `must be a valid ${option.type}`);
  }
  for (const [name, handler] of Object.entries(spec.handlers)) {
    for (const key of ["params", "result"] as const) {
      requireKnown(spec, ["handlers", name, key], "type", handler[key], Object.keys(spec.$defs));
    }
  }
  for (const language of LANGUAGES) checkOptionNames(spec, featuresOf(spec, language));
  for (const [name, { kind, text }] of Object.entries(spec.messages)) {
    const path = ["messages", name];
    if (kind !== undefined) requireKnown(spec, [...path, "kind"], "error kind", kind, Object.keys(spec.errorKinds));
    for (const [, option] of text.matchAll(OPTION_PLACEHOLDER)) {
      requireKnown(spec, [...path, "text"], "option", option!, Object.keys(spec.options));
    }
  }
  for (const [name, { data }] of Object.entries(spec.rpcCodes)) {
    if (data !== undefined) requireKnown(spec, ["rpcCodes", name, "data"], "type", data, Object.keys(spec.$defs));
  }
  for (const [name, { targets }] of Object.entries(spec.features)) {
    for (const target of targets) requireKnown(spec, ["features", name, "targets"], "language", target, LANGUAGES);
  }
}

function checkOptionNames(spec: Spec, features: Record<string, boolean>): void {
  const declared = (["options", "handlers", "callbacks", "nativeOptions"] as const).flatMap((section) =>
    Object.entries<Partial<OptionSpec>>(spec[section]).flatMap(([name, entry]) => {
      for (const feature of [entry.feature ?? [], entry.unless ?? []].flat()) {
        requireKnown(spec, [section, name], "feature", feature, Object.keys(features));
      }
      return existsWith(features, entry) ? [{ name, path: [section, name] }] : [];
    }),
  );
  const forNotifications = Object.entries(spec.notifications).flatMap(([name, { callback }]) => {
    const path = ["notifications", name, "callback"];
    const filters = Object.keys(spec.$defs.SubscriptionFilter!.properties!).filter((key) => key.endsWith("Changed"));
    if (callback?.filter !== undefined) requireKnown(spec, path, "filter", callback.filter, filters);
    return callback ? [{ name: callback.name, path }] : [];
  });
  requireDistinct(spec, "option name", [...declared, ...forNotifications]);
}

function defaultFits(spec: Spec, { type, default: value }: OptionSpec): boolean {
  if (type === "integer" || type === "duration") return typeof value === "number" && value > 0;
  if (type === "boolean") return typeof value === "boolean";
  if (value === undefined) return true;
  return typeof value === "string" && (type === "string" || (spec.$defs[type]?.enum?.includes(value) ?? false));
}
