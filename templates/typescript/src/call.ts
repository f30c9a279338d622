import * as messages from "./generated/messages.js";
import type { Progress } from "./generated/types.js";
import type { JsonObject } from "./json.js";

/** The longest delay that `setTimeout` takes. It treats a longer one as 1 ms. */
const MAX_DELAY_MS = 2 ** 31 - 1;

/** The settings of one call. */
export interface CallOptions {
  /** Cancels the call: the server is told, and the call fails at once as `cancelled`. */
  signal?: AbortSignal;
  /** How long the call may go without an answer or progress, in place of the client's setting. */
  timeoutMs?: number;
  /** How long the call may take in all, whatever progress it reports. An iterator gets this for each page. */
  deadlineMs?: number;
  /** Receives progress reports, in order and before the call returns. If it throws, the call fails with that. */
  onProgress?: (progress: Progress) => unknown;
  /** Further members for the request's `_meta`. */
  meta?: JsonObject;
  /** Further HTTP headers, which replace the client's of the same name. */
  headers?: Record<string, string>;
  /** Asks the server even if the cache has a fresh result. */
  refresh?: boolean;
}

/** A call on its way through the runtime. */
export interface Call {
  options: CallOptions;
  /** Aborts at the caller's cancellation or deadline. Its reason is the error to throw. */
  interrupt: AbortSignal | undefined;
  /** What the tool's definition says, in place of the operation's. */
  repeatable?: boolean;
  /** The headers that mirror the tool's arguments. */
  mirrored?: Record<string, string>;
}

export const PLAIN_CALL: Call = { options: {}, interrupt: undefined };

export type Timer = ReturnType<typeof setTimeout>;

export function startTimer(action: () => void, delayMs: number): Timer {
  return setTimeout(action, Math.min(Math.max(delayMs, 0), MAX_DELAY_MS));
}

export function withCall<T>(
  method: string,
  options: CallOptions | undefined,
  work: (call: Call) => Promise<T>,
): Promise<T> {
  if (!options) return work(PLAIN_CALL);
  if (!options.signal && options.deadlineMs === undefined) return work({ options, interrupt: undefined });
  return withInterrupts(method, options, work);
}

async function withInterrupts<T>(method: string, options: CallOptions, work: (call: Call) => Promise<T>): Promise<T> {
  const { signal, deadlineMs } = options;
  if (signal?.aborted) throw messages.callCancelled(method);
  if (deadlineMs !== undefined && !(deadlineMs > 0)) throw messages.deadlinePassed(method);
  const controller = new AbortController();
  const cancel = (): void => controller.abort(messages.callCancelled(method));
  const expire = (): void => controller.abort(messages.deadlinePassed(method));
  const timer = deadlineMs === undefined ? undefined : startTimer(expire, deadlineMs);
  signal?.addEventListener("abort", cancel);
  try {
    return await work({ options, interrupt: controller.signal });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", cancel);
  }
}

/** Runs `work` with a signal that aborts with any of `signals`, and at the latest when the work ends. */
export async function whileWanted<T>(
  signals: (AbortSignal | undefined)[],
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  try {
    for (const signal of signals) {
      signal?.throwIfAborted();
      signal?.addEventListener("abort", () => controller.abort(signal.reason), { signal: controller.signal });
    }
    return await work(controller.signal);
  } finally {
    controller.abort();
  }
}

/** Waits for `promise`, but rejects as soon as the signal aborts. */
export function interruptible<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort, { once: true });
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Waits for `promise` to settle, and returns whether it did within `limitMs`. */
export async function waitAtMost(promise: Promise<unknown>, limitMs: number): Promise<boolean> {
  let timer: Timer | undefined;
  const limit = new Promise<boolean>((resolve) => (timer = startTimer(() => resolve(false), limitMs)));
  const settled = (): boolean => true;
  return Promise.race([promise.then(settled, settled), limit]).finally(() => clearTimeout(timer));
}
