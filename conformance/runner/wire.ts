import type { IncomingHttpHeaders } from "node:http";
import type { StreamEndpoint } from "../../servers/reference/kit/index.ts";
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
  };
  /** On WebSocket, the headers of the request that opened it. */
  openingHeaders?: IncomingHttpHeaders;
  /** Lets the reference server answer. */
  serve(): void;
  /** Sends a message as a line or an event. `isResponse` completes an HTTP reply. */
  send(message: unknown, isResponse: boolean): void;
  write(bytes: Buffer): void;
  /** Completes an HTTP reply. */
  end(): void;
  /** Breaks the connection that it came on. */
  drop(): void;
}

/** A message on anything but HTTP. */
export function streamArrival(
  text: string,
  stream: StreamEndpoint,
  write: Arrival["write"],
  drop: Arrival["drop"],
): Arrival {
  return { text, serve: () => void stream.handle(text), send: stream.send, write, end: () => {}, drop };
}

/** Where a wire reports its traffic. */
export interface Tap {
  arrived(arrival: Arrival): void;
  sent(data: string | Buffer): void;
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
