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
