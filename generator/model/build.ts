import type { Spec } from "../../spec/loader/load.ts";
import { buildDecisions } from "./decisions.ts";
import { buildMessages } from "./messages.ts";
import type { Model } from "./model.ts";
import { camel } from "./names.ts";
import { buildOperations } from "./operations.ts";
import { buildCallbacks, buildConstants, buildHandlers, buildOptions } from "./settings.ts";
import { buildTopics } from "./topics.ts";
import { buildTypes } from "./types.ts";

/** Whether each feature is on in a language. */
export function featuresOf(spec: Spec, language: string): Record<string, boolean> {
  const features = Object.entries(spec.features);
  return Object.fromEntries(features.map(([name, { targets }]) => [name, targets.includes(language)]));
}

/** The model of a checked spec. `optionName` spells an option as the language's users write it. */
export function buildModel(spec: Spec, language: string, optionName: (name: string) => string): Model {
  const features = featuresOf(spec, language);
  const types = buildTypes(spec, features);
  const topics = buildTopics(spec, types);
  const operations = buildOperations(spec, types);
  return {
    package: { ...spec.package },
    features,
    topics,
    types: topics.flatMap((topic) => topic.types),
    operations,
    changeNotices: [...new Set(operations.flatMap(({ cache }) => cache?.clearedBy ?? []))],
    notifications: Object.entries(spec.notifications).map(([name, { method }]) => ({ name, method })),
    serverRequests: Object.entries(spec.serverRequests).map(([name, { method }]) => ({ name, method })),
    options: buildOptions(spec, features),
    handlers: buildHandlers(spec, features),
    nativeOptions: Object.fromEntries(
      Object.entries(spec.nativeOptions).map(([name, { description }]) => [name, description]),
    ),
    callbacks: buildCallbacks(spec),
    constants: buildConstants(spec),
    rpcCodes: Object.entries(spec.rpcCodes).map(([name, { code }]) => ({ name, code })),
    errorKinds: Object.entries(spec.errorKinds).map(([value, doc]) => ({ name: camel(value), value, doc })),
    messages: buildMessages(spec, optionName),
    ...buildDecisions(spec),
    vectors: { ...spec.vectors },
  };
}
