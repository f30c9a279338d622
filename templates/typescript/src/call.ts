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
}

export function startTimer(action: () => void, delayMs: number): NodeJS.Timeout {
  return setTimeout(action, Math.min(delayMs, MAX_DELAY_MS));
}

/** Runs `work` with one signal for the caller's cancellation and deadline. Its reason is the error to throw. */
export async function withInterrupts<T>(
  method: string,
  { signal, deadlineMs }: CallOptions,
  work: (interrupt: AbortSignal) => Promise<T>,
): Promise<T> {
  if (signal?.aborted) throw messages.callCancelled(method);
  if (deadlineMs !== undefined && !(deadlineMs > 0)) throw messages.deadlinePassed(method);
  const controller = new AbortController();
  const cancel = (): void => controller.abort(messages.callCancelled(method));
  const expire = (): void => controller.abort(messages.deadlinePassed(method));
  const timer = deadlineMs === undefined ? undefined : startTimer(expire, deadlineMs);
  signal?.addEventListener("abort", cancel);
  try {
    return await work(controller.signal);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", cancel);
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

/** Waits for `promise` to settle, for `limitMs` at most. */
export async function waitAtMost(promise: Promise<unknown>, limitMs: number): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const limit = new Promise<void>((resolve) => (timer = startTimer(resolve, limitMs)));
  await Promise.race([promise.catch(() => {}), limit]);
  clearTimeout(timer);
}
