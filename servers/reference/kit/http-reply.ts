import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import { stringifyJson } from "./json.ts";

/** The reply to one POST. It is plain JSON unless something has to go before the response. */
export class HttpReply {
  constructor(private readonly response: ServerResponse) {}

  /** Sends a message as an event, and turns the reply into a stream if it is not one yet. */
  event(message: unknown): void {
    this.rawEvent("message", stringifyJson(message));
  }

  rawEvent(type: string, line: string): void {
    if (this.response.writableEnded) return;
    this.startStream();
    this.response.write(`event: ${type}\ndata: ${line}\n\n`);
  }

  startStream(): void {
    if (this.response.headersSent) return;
    this.response.writeHead(200, {
      "content-type": "text/event-stream",
      "cache-control": "no-cache",
      "x-accel-buffering": "no",
    });
  }

  finish(status: number, message?: unknown, headers: OutgoingHttpHeaders = {}): void {
    const { response } = this;
    if (response.headersSent) {
      if (message !== undefined) this.event(message);
      response.end();
    } else if (message === undefined) {
      response.writeHead(status, { ...headers, "content-length": 0 }).end();
    } else {
      const body = Buffer.from(stringifyJson(message));
      response.writeHead(status, { ...headers, "content-type": "application/json", "content-length": body.length });
      response.end(body);
    }
  }
}
