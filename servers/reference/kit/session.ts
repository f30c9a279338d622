import type { JsonObject } from "./json.ts";
import type { Message, RequestId } from "./message.ts";

/** What lasts between the messages of one legacy HTTP session, or of one stream of messages. */
export class Session {
  /** Set by initialize. */
  version: string | undefined;
  capabilities: JsonObject = {};
  logLevel: string | undefined;
  readonly subscriptions = new Set<string>();
  readonly running = new Map<RequestId, AbortController>();
  /** The server's own requests that wait for the client. */
  readonly asked = new Map<RequestId, (response: Message) => void>();
  /** Sends what belongs to no request, while there is a stream for that. */
  push: ((message: JsonObject) => void) | undefined;
  private readonly ending = new AbortController();
  readonly ended = this.ending.signal;
  private readonly draining = new AbortController();
  /** Aborts when the client will send no more, so that requests which would wait for ever can finish. */
  readonly inputEnded = this.draining.signal;

  endInput(): void {
    this.draining.abort();
    for (const answer of this.asked.values()) answer({ error: { message: "its input has ended" } });
  }

  end(): void {
    for (const request of this.running.values()) request.abort();
    this.ending.abort();
  }
}

/** How a message reached the server, and how to talk back while it runs. */
export interface Channel {
  session?: Session;
  /** What the host's authorization returned. */
  caller?: string;
  /** The request's headers, on modern HTTP. */
  headers?: Record<string, string | string[] | undefined>;
  /** Aborts when the transport itself says that the request is cancelled. */
  signal?: AbortSignal;
  send(message: JsonObject): void;
}

/** Settles when the signal aborts. */
export function aborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) =>
    signal.aborted ? resolve() : signal.addEventListener("abort", () => resolve(), { once: true }),
  );
}
