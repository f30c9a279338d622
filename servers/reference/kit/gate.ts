/** What every HTTP request passes before its message is read. */
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import { HttpReply } from "./http-reply.ts";
import { errorResponse, type RequestId } from "./message.ts";
import { RpcError } from "./protocol.ts";
import type { Server } from "./server.ts";

export interface HttpOptions {
  /** The web origins that may call, beside pages on loopback. */
  allowedOrigins?: string[];
  maxBodyBytes?: number;
  maxSessions?: number;
  /** Answers with an event stream even when plain JSON would do. */
  alwaysStream?: boolean;
}

export const DEFAULT_MAX_MESSAGE_BYTES = 4 * 1024 * 1024;
export const DEFAULT_MAX_SESSIONS = 10_000;
const LOOPBACK_ORIGIN = /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/;

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly headers?: OutgoingHttpHeaders,
  ) {
    super(message);
  }
}

export class Gate {
  constructor(
    private readonly server: Server,
    private readonly options: HttpOptions,
  ) {}

  /** Checks the origin and the credentials, and returns who is calling. */
  async admit({ headers }: IncomingMessage): Promise<string | undefined> {
    if (!this.allows(headers.origin)) throw new Refusal(403, "This origin is not allowed");
    const { authorization } = this.server.options;
    if (!authorization) return undefined;
    const verdict = await authorization.authorize(headers);
    if ("caller" in verdict) return verdict.caller;
    throw new Refusal(
      verdict.status,
      "Not authorized",
      verdict.challenge ? { "www-authenticate": verdict.challenge } : {},
    );
  }

  /** Lets a page of an allowed origin read the reply. Returns true if that was all that the request asked. */
  answerPreflight({ method, headers }: IncomingMessage, response: ServerResponse): boolean {
    if (headers.origin === undefined || !this.allows(headers.origin)) return false;
    response.setHeader("access-control-allow-origin", headers.origin).setHeader("vary", "origin");
    response.setHeader("access-control-expose-headers", "*");
    if (method !== "OPTIONS") return false;
    response.setHeader("access-control-allow-methods", "GET, POST, DELETE");
    response.setHeader("access-control-allow-headers", headers["access-control-request-headers"] ?? "");
    response.writeHead(204).end();
    return true;
  }

  async readBody(request: IncomingMessage): Promise<string> {
    if (!/^application\/json\s*(;|$)/i.test(request.headers["content-type"] ?? "")) {
      throw new Refusal(415, "The body must be application/json");
    }
    const { maxBodyBytes = DEFAULT_MAX_MESSAGE_BYTES } = this.options;
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of request.iterator({ destroyOnReturn: false })) {
      size += chunk.length;
      if (size > maxBodyBytes) break;
      chunks.push(chunk);
    }
    if (size <= maxBodyBytes) return new TextDecoder().decode(Buffer.concat(chunks));
    // Discarding the rest lets a client that is still writing read the refusal.
    request.resume();
    throw new Refusal(413, `The body is larger than ${maxBodyBytes} bytes`);
  }

  /** Answers a request that could not be dispatched. */
  refuse(response: ServerResponse, error: unknown, id?: RequestId): void {
    const reply = new HttpReply(response);
    if (error instanceof Refusal) {
      reply.finish(
        error.status,
        errorResponse(id, this.server.protocol.error("invalidRequest", error.message)),
        error.headers,
      );
    } else if (!response.destroyed) {
      reply.finish(error instanceof RpcError ? 400 : 500, errorResponse(id, this.server.asRpcError(error, "")));
    }
  }

  private allows(origin: string | undefined): boolean {
    return (
      origin === undefined || LOOPBACK_ORIGIN.test(origin) || (this.options.allowedOrigins?.includes(origin) ?? false)
    );
  }
}
