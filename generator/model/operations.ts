import { type Era, inEra, type OperationSpec } from "../../spec/loader/format.ts";
import type { Spec } from "../../spec/loader/load.ts";
import type { Field, NamedType, Operation, Paging, Struct, TypeRef } from "./model.ts";

/** The operations that an SDK sends. */
export function buildOperations(spec: Spec, types: Map<string, NamedType>): Operation[] {
  const struct = (name: string): Struct => types.get(name) as Struct;
  const sent = Object.entries(spec.operations).filter(([, operation]) => operation.surface !== "none");
  return sent.map(([name, operation]) => {
    const params = struct(operation.params);
    const result = struct(operation.result);
    const args = params.fields.filter((field) => !field.managed);
    return {
      name,
      doc: operation.description,
      public: (operation.surface ?? "public") === "public",
      method: operation.method,
      legacyMethod: methodIn(spec, operation, "legacy"),
      modernMethod: methodIn(spec, operation, "modern"),
      params,
      args,
      result,
      returnsNothing: result.name === "EmptyResult",
      needs: member(struct("ServerCapabilities"), operation.needs),
      nameField: member(params, operation.nameHeader),
      repeatable: operation.repeatable ?? false,
      takesInput: operation.interim?.includes("input_required") ?? false,
      mayBeTask: operation.interim?.includes("task") ?? false,
      cache: operation.cache && {
        option: operation.cache.option,
        clearedBy: operation.cache.clearedBy.map((notification) => spec.notifications[notification]!.method),
      },
      timeout: operation.timeout ?? "timeout",
      paging: operation.paging && buildPaging(operation.paging, args, result, struct("Catalog")),
    };
  });
}

function methodIn(spec: Spec, operation: OperationSpec, era: Era): string | undefined {
  if (inEra(operation.eras, era)) return operation.method;
  return operation.otherwise === undefined ? undefined : spec.operations[operation.otherwise]!.method;
}

function buildPaging(
  paging: NonNullable<OperationSpec["paging"]>,
  args: Field[],
  result: Struct,
  catalog: Struct,
): Paging {
  const items = member(result, paging.items)!;
  return {
    name: items.name,
    doc: paging.description,
    items,
    item: (items.type as { of: TypeRef }).of,
    args: args.filter((field) => field.wire !== "cursor"),
    inCatalog: member(catalog, paging.items) !== undefined,
  };
}

function member(struct: Struct, wire: string | undefined): Field | undefined {
  return struct.fields.find((field) => field.wire === wire);
}
