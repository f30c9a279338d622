import { ServerResponse } from "node:http";
import type { Tap } from "./wire.ts";

/** A class of HTTP responses that show the tap their status and body, whoever writes them. */
export function tappedResponse(tap: Tap): typeof ServerResponse {
  const show = (chunk: unknown): void => {
    if (typeof chunk === "string" || Buffer.isBuffer(chunk)) tap.sent(chunk);
  };
  return class extends ServerResponse {
    override writeHead(status: number, ...rest: never[]): this {
      tap.sent(`HTTP ${status}`);
      return super.writeHead(status, ...rest);
    }

    override write(chunk: unknown, ...rest: never[]): boolean {
      show(chunk);
      return super.write(chunk, ...rest);
    }

    override end(chunk?: unknown, ...rest: never[]): this {
      show(chunk);
      return super.end(chunk, ...rest);
    }
  } as typeof ServerResponse;
}
