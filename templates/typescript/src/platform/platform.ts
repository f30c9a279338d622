import type { Callbacks } from "../callbacks.js";
import type { Settings } from "../generated/options.js";
import type { HttpClient } from "../http-client.js";
import type { Command, Receiver, Wire } from "../wire.js";

/** What differs between Node and a browser. The package's `#platform` import picks one. */
export interface Platform {
  /** The UTF-8 text of `bytes[start, end)`, with its byte order mark if it has one. */
  text(bytes: Uint8Array, start: number, end: number): string;
  /** Lets any number of calls wait on one signal. */
  allowManyListeners(signal: AbortSignal): void;
  httpClient(url: URL, settings: Settings): Promise<HttpClient>;
  stdio(command: Command, settings: Settings): Promise<(receiver: Receiver, callbacks: Callbacks) => Wire>;
}
