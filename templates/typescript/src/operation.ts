import * as messages from "./generated/messages.js";
import type { Settings } from "./generated/options.js";
import type { ServerCapabilities } from "./generated/types.js";
import type { Reader } from "./read.js";

/** What the runtime knows of one method. The instances are generated. */
export interface Operation<Result> {
  method: string;
  /** What is sent in each era, if the era has it. */
  legacyMethod: string | undefined;
  modernMethod: string | undefined;
  needs: keyof ServerCapabilities | undefined;
  /** The parameter that the name header mirrors. */
  nameKey: string | undefined;
  repeatable: boolean;
  takesInput: boolean;
  mayBeTask: boolean;
  /** The option that turns caching on, if it takes one, and the notifications that clear it. */
  cache: { option?: keyof Settings; clearedBy: string[] } | undefined;
  timeout: keyof Settings & `${string}Ms`;
  read: Reader<Result>;
  paging: Paging<unknown> | undefined;
}

export interface Paging<Item> {
  itemsKey: string;
  readItem: Reader<Item>;
}

export interface PagedOperation<Result extends { nextCursor?: string }, Item> extends Operation<Result> {
  paging: Paging<Item>;
}

export type Params = Record<string, unknown>;

/** An operation for a method that the spec lacks. */
export function customOperation(method: string): Operation<unknown> {
  // A method goes into a header and into JSON as it is.
  if (!/^[\w$./:-]+$/.test(method)) throw messages.badMethod(JSON.stringify(method));
  return {
    method,
    legacyMethod: method,
    modernMethod: method,
    needs: undefined,
    nameKey: undefined,
    repeatable: false,
    takesInput: false,
    mayBeTask: false,
    cache: undefined,
    timeout: "timeoutMs",
    read: (value) => value,
    paging: undefined,
  };
}
