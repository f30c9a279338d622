import type { IncomingHttpHeaders } from "node:http";
import type { JsonObject } from "../../servers/reference/kit/json.ts";
import type { HttpScript } from "./cases.ts";

/** Something that the client sent, and the ways to answer it. */
export interface Arrival {
  /** The message. Empty for GET and DELETE. */
  text: string;
  http?: {
    method: string;
    path: string;
    headers: IncomingHttpHeaders;
    /** Settles when the client closes the reply before it is complete. */
    disconnected: Promise<void>;
    respond(script: HttpScript): void;
    drop(): void;
  };
  /** Lets the reference server answer. */
  serve(): void;
  /** Sends a message as a line or an event. `isResponse` completes an HTTP reply. */
  send(message: unknown, isResponse: boolean): void;
  write(bytes: Buffer): void;
  /** Completes an HTTP reply. */
  end(): void;
}

/** The server's side of one case. */
export interface Wire {
  /** Where the client connects. */
  endpoint: JsonObject;
  /** Values for `${name}` in steps. */
  variables: JsonObject;
  /** Settles when nothing more can arrive from a client that has been closed. */
  quiet(): Promise<void>;
  close(): void;
}
