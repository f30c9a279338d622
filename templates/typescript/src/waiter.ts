import type { Call } from "./call.js";
import type { CallbackQueue } from "./callbacks.js";
import type { SubscriptionFilter } from "./generated/types.js";
import type { Link } from "./link.js";
import type { Params } from "./operation.js";
import type { ReplyStream } from "./wire.js";

/** One sending of one request. */
export interface Attempt {
  link: Link;
  method: string;
  params: Params;
  name?: string;
  call: Call;
  timeoutMs: number;
  /** The option to name if the timeout passes. */
  timeoutOption: string;
  /** Set for the two requests that open a connection. */
  handshake?: "probe" | "initialize";
  /** Set for a listen request, which has no timeout once it is acknowledged. */
  onAcknowledged?: (granted: SubscriptionFilter) => void;
}

/** A request that is out. */
export interface Waiter {
  attempt: Attempt;
  resolve(result: unknown): void;
  reject(failure: unknown): void;
  /** When the idle timeout passes, on the clock of `performance.now`. */
  expires: number;
  stream: ReplyStream | undefined;
  progress: CallbackQueue | undefined;
  onInterrupt: (() => void) | undefined;
}
