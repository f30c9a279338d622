import type { Callbacks } from "./callbacks.js";
import { causeOf } from "./errors.js";
import { classifyResultKind, decideResult, type ResultAction } from "./generated/decisions.js";
import * as messages from "./generated/messages.js";
import { isObject, type JsonObject } from "./json.js";
import type { Operation, Paging } from "./operation.js";
import type { Reader } from "./read.js";

/** What a raw result asks of the client. It throws for a type that the operation cannot have. */
export function actionFor({ method, takesInput, mayBeTask }: Operation<unknown>, raw: unknown): ResultAction {
  const resultType = isObject(raw) && typeof raw.resultType === "string" ? raw.resultType : undefined;
  const kind = resultType === undefined ? "complete" : classifyResultKind(resultType);
  const action = decideResult({ kind, takesInput, mayBeTask });
  if (action === "failType") throw messages.unknownResultType(method, resultType!);
  return action;
}

export function decode<Result>(method: string, read: Reader<Result>, raw: unknown): Result {
  try {
    return read(raw, "result");
  } catch (error) {
    throw messages.malformed(method, causeOf(error));
  }
}

/** Turns a complete raw result into the operation's type. */
export function readResult<Result>(operation: Operation<Result>, raw: unknown, callbacks: Callbacks): Result {
  const { method, read, paging } = operation;
  try {
    return decode(method, read, raw);
  } catch (error) {
    if (!paging || !isObject(raw)) throw error;
    dropBadItems(method, raw, paging, callbacks);
    return decode(method, read, raw);
  }
}

/** One bad item must not hide the rest of a list. */
function dropBadItems(method: string, page: JsonObject, paging: Paging<unknown>, callbacks: Callbacks): void {
  const items = page[paging.itemsKey];
  if (!Array.isArray(items)) return;
  page[paging.itemsKey] = items.filter((item, index) => {
    try {
      paging.readItem(item, "the item");
      return true;
    } catch (error) {
      callbacks.warn(messages.itemLeftOut(index, method, causeOf(error)));
      return false;
    }
  });
}
