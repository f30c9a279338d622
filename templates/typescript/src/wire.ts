import type { Callbacks } from "./callbacks.js";
import type { ErrorDetails, Failure } from "./errors.js";
import type { EventPosition } from "./framing.js";
import type { Link } from "./link.js";

/** A server to run as a child process. No shell is involved. */
export interface Command {
  command: string;
  args?: string[];
  /** Variables to add to the few that a child gets by default (path, home, locale, proxy and CA). */
  env?: Record<string, string>;
  /** Gives the child this process's whole environment, secrets included. */
  inheritEnv?: boolean;
  cwd?: string;
}

export interface Outgoing {
  text: string;
  link: Link;
  /** Absent in a response. */
  method?: string;
  /** What the name header mirrors. */
  name?: string;
  /** The caller's own headers. */
  headers?: Record<string, string>;
  /** The headers that mirror a tool's arguments. */
  mirrored?: Record<string, string>;
}

/** The reply to one request, on a wire that has one for each. */
export interface ReplyStream {
  /** Closes it now. */
  drop(): void;
  /** Says that the response has come, so nothing more is needed. */
  release(): void;
}

/** Where a wire delivers. */
export interface Receiver {
  /** Takes a parsed message or batch. `owner` is the request in whose reply it came. */
  receive(message: unknown, owner?: number, details?: ErrorDetails): void;
  /** Fails a request, unless it has ended already. */
  fail(id: number, failure: Failure): void;
  isWaiting(id: number): boolean;
  /** Fails every request. The next one needs a new connection. */
  disconnect(failure: Failure): void;
}

/** What the runtime needs of stdio, HTTP or a channel. */
export interface Wire {
  readonly isHttp: boolean;
  /** Makes it ready to send: starts the child process or opens the channel, if there is none. */
  open(): Promise<void>;
  request(id: number, message: Outgoing): ReplyStream | undefined;
  /** Sends something whose reply does not matter. It settles once the message has gone or has failed to. */
  post(message: Outgoing): Promise<void>;
  /** Opens the stream for messages that belong to no request. `onEnd` also gets a failure to open it. */
  listen?(link: Link, position: EventPosition, onEnd: (failure: Failure) => void): Promise<ReplyStream | undefined>;
  /** Switches to the HTTP+SSE transport. Returns false if it had done so before. */
  fallBack?(): Promise<boolean>;
  close(link: Link | undefined): Promise<void>;
}

export type WireFactory = (receiver: Receiver, callbacks: Callbacks) => Wire;
