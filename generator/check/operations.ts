import { ERAS, inEra, type OperationSpec } from "../../spec/loader/format.ts";
import type { Spec } from "../../spec/loader/load.ts";
import type { Path } from "../../spec/loader/source.ts";
import type { Field, Struct } from "../model/model.ts";
import { buildStruct, kindOf } from "../model/types.ts";
import { requireDistinct, requireKnown } from "./references.ts";

/** What every client has beside its generated methods. */
const RUNTIME_METHODS = `builder close connect getEra getServer getTask inspectCatalog request setLogLevel setRoots
  startTool subscribe unsubscribe waitForTask`.split(/\s+/);

export function checkOperations(spec: Spec): void {
  const operations = Object.entries(spec.operations);
  for (const [name, operation] of operations) checkOperation(spec, ["operations", name], operation);

  const methods = operations.flatMap(([name, { paging }]) => [
    { name, path: ["operations", name] },
    ...(paging ? [{ name: paging.items, path: ["operations", name, "paging", "items"] }] : []),
  ]);
  requireDistinct(spec, "method name", [
    ...RUNTIME_METHODS.map((name) => ({ name, path: ["the client"] })),
    ...methods,
  ]);

  for (const section of ["operations", "notifications"] as const) {
    for (const era of ERAS) {
      const entries = Object.entries<Pick<OperationSpec, "eras" | "method">>(spec[section]);
      const present = entries.filter(([, { eras }]) => inEra(eras, era));
      const wireNames = present.map(([name, { method }]) => ({ name: method, path: [section, name, "method"] }));
      requireDistinct(spec, "method", wireNames);
    }
  }
  for (const [name, { params }] of Object.entries(spec.notifications)) {
    requireStruct(spec, ["notifications", name, "params"], params);
  }
  for (const [name, request] of Object.entries(spec.serverRequests)) {
    for (const key of ["params", "result"] as const) {
      requireKnown(spec, ["serverRequests", name, key], "type", request[key], Object.keys(spec.$defs));
    }
  }
}

function checkOperation(spec: Spec, path: Path, operation: OperationSpec): void {
  const params = requireStruct(spec, [...path, "params"], operation.params);
  const result = requireStruct(spec, [...path, "result"], operation.result);
  const { needs, nameHeader, otherwise, timeout, cache, paging } = operation;

  if (needs !== undefined) {
    const capabilities = Object.keys(spec.$defs.ServerCapabilities!.properties!);
    requireKnown(spec, [...path, "needs"], "server capability", needs, capabilities);
  }
  if (otherwise !== undefined) {
    requireKnown(spec, [...path, "otherwise"], "operation", otherwise, Object.keys(spec.operations));
  }
  if (timeout !== undefined) {
    const durations = Object.keys(spec.options).filter((name) => spec.options[name]!.type === "duration");
    requireKnown(spec, [...path, "timeout"], "duration option", timeout, durations);
  }
  for (const notification of cache?.clearedBy ?? []) {
    requireKnown(spec, [...path, "cache"], "notification", notification, Object.keys(spec.notifications));
  }
  if (cache?.option !== undefined) {
    const switches = Object.keys(spec.options).filter((name) => spec.options[name]!.type === "boolean");
    requireKnown(spec, [...path, "cache"], "boolean option", cache.option, switches);
  }
  if (operation.interim?.includes("task") && operation.result !== "CallToolResult") {
    throw spec.error([...path, "interim"], "Tasks v2 lets only a tool call become a task");
  }

  const requireField = (at: string, struct: Struct, what: string, wire: string, fits: (field: Field) => boolean) => {
    const candidates = struct.fields.filter(fits).map((field) => field.wire);
    requireKnown(spec, [...path, at], `${what} of ${struct.name} named`, wire, candidates);
  };
  if (nameHeader !== undefined) {
    const fits = ({ required, nullable, type }: Field): boolean => required && !nullable && type.kind === "string";
    requireField("nameHeader", params, "required string", nameHeader, fits);
  }
  if (paging) {
    const isCursor = ({ required, type }: Field): boolean => !required && type.kind === "string";
    const isList = ({ required, type }: Field): boolean =>
      required && type.kind === "array" && type.of.kind === "struct";
    requireField("paging", params, "optional string", "cursor", isCursor);
    requireField("paging", result, "optional string", "nextCursor", isCursor);
    requireField("paging", result, "required list of objects", paging.items, isList);
  }
}

function requireStruct(spec: Spec, path: Path, name: string): Struct {
  requireKnown(spec, path, "type", name, Object.keys(spec.$defs));
  const schema = spec.$defs[name]!;
  if (kindOf(schema) !== "struct" || schema["x-abstract"]) {
    throw spec.error(path, `${name} must be an object type with properties, and not abstract`);
  }
  return buildStruct(spec, name);
}
