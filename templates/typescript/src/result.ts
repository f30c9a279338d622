import type { Callbacks } from "./callbacks.js";
import { causeOf } from "./errors.js";
import { classifyResultKind, decideResult } from "./generated/decisions.js";
import * as messages from "./generated/messages.js";
import { isObject, type JsonObject } from "./json.js";
import type { Operation, Paging } from "./operation.js";

/** Turns a raw result into the operation's type. */
export function readResult<Result>(operation: Operation<Result>, raw: unknown, callbacks: Callbacks): Result {
  const { method, takesInput, paging } = operation;
  const resultType = isObject(raw) && typeof raw.resultType === "string" ? raw.resultType : undefined;
  const kind = resultType === undefined ? "complete" : classifyResultKind(resultType);
  switch (decideResult({ kind, takesInput })) {
    case "failInput":
      throw messages.inputNeeded(method);
    case "failType":
      throw messages.unknownResultType(method, resultType!);
    case "deliver":
      break;
  }
  try {
    return operation.read(raw, "result");
  } catch (error) {
    if (paging && isObject(raw) && dropBadItems(method, raw, paging, callbacks)) {
      return readResult(operation, raw, callbacks);
    }
    throw messages.malformed(method, causeOf(error));
  }
}

/** One bad item must not hide the rest of a list. Returns whether there was any. */
function dropBadItems(method: string, page: JsonObject, paging: Paging<unknown>, callbacks: Callbacks): boolean {
  const items = page[paging.itemsKey];
  if (!Array.isArray(items)) return false;
  const good = items.filter((item, index) => {
    try {
      paging.readItem(item, "the item");
      return true;
    } catch (error) {
      callbacks.warn(messages.itemLeftOut(index, method, causeOf(error)));
      return false;
    }
  });
  page[paging.itemsKey] = good;
  return good.length < items.length;
}
