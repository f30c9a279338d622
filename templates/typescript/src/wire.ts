import type { ErrorDetails, Failure } from "./errors.js";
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

/** The URL of a Streamable HTTP server, or a command that speaks on stdio. */
export type Endpoint = string | URL | Command;

export interface Outgoing {
  text: string;
  link: Link;
  /** Absent in a response. */
  method?: string;
  /** What the name header mirrors. */
  name?: string;
  headers?: Record<string, string>;
}

/** The reply to one request, on a transport that has one for each. */
export interface ReplyStream {
  /** Closes it now. */
  drop(): void;
  /** Says that the response has come, so nothing more is needed. */
  release(): void;
}

/** Where a transport delivers. */
export interface Receiver {
  /** Takes a parsed message or batch. `owner` is the request in whose reply it came. */
  receive(message: unknown, owner?: number, details?: ErrorDetails): void;
  /** Fails a request, unless it has ended already. */
  fail(id: number, failure: () => Failure): void;
  /** Fails every request. The next one needs a new connection. */
  disconnect(failure: Failure): void;
}

export interface Transport {
  readonly isHttp: boolean;
  /** Makes the transport ready to send: starts the child process if none is running. */
  open(): Promise<void>;
  request(id: number, message: Outgoing): ReplyStream | undefined;
  /** Sends a notification or a response. It settles once the message has gone or has failed to. */
  post(message: Outgoing): Promise<void>;
  /** Opens the stream for messages that belong to no request, if the transport needs one. */
  listen(link: Link): Promise<void>;
  close(link: Link | undefined): Promise<void>;
}
