import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import type { Era } from "../../../spec/loader/format.ts";
import { type Channel, Session } from "./context.ts";
import { HttpReply } from "./http-reply.ts";
import { checkIntegrity } from "./integrity.ts";
import { errorResponse, type Message, parseMessage, type Response } from "./message.ts";
import { RpcError } from "./protocol.ts";
import type { Server } from "./server.ts";
import { Sessions } from "./sessions.ts";

export interface HttpOptions {
  /** The web origins that may call, beside pages on loopback. */
  allowedOrigins?: string[];
  maxBodyBytes?: number;
  maxSessions?: number;
  /** Answers with an event stream even when plain JSON would do. */
  alwaysStream?: boolean;
}

export const DEFAULT_MAX_MESSAGE_BYTES = 4 * 1024 * 1024;
const LOOPBACK_ORIGIN = /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/;

/** The statuses that the modern era gives to JSON-RPC errors. Other errors go with 200. */
const MODERN_STATUSES = {
  invalidParams: 400,
  missingCapability: 400,
  unsupportedVersion: 400,
  methodNotFound: 404,
};

class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly headers?: OutgoingHttpHeaders,
  ) {
    super(message);
  }
}

/** Serves both eras on one Streamable HTTP endpoint. */
export class HttpEndpoint {
  private readonly sessions: Sessions;
  private readonly sessionHeader: string;

  constructor(
    private readonly server: Server,
    private readonly options: HttpOptions = {},
  ) {
    this.sessions = new Sessions(options.maxSessions ?? 10_000);
    this.sessionHeader = server.protocol.text("sessionHeader");
  }

  /** Answers one request, and never throws. Pass `body` if it has been read already. */
  async handle(request: IncomingMessage, response: ServerResponse, body?: string): Promise<void> {
    const { protocol } = this.server;
    const reply = new HttpReply(response);
    let message: Message | undefined;
    try {
      const caller = await this.admit(request);
      if (request.method === "DELETE" && this.sessionHeader in request.headers) {
        this.findSession(request, caller);
        this.sessions.end(request.headers[this.sessionHeader] as string);
        return reply.finish(200);
      }
      if (request.method !== "POST") throw new Refusal(405, "Use POST", { allow: "POST" });
      message = parseMessage(protocol, body ?? (await this.readBody(request)));
      await this.answer(message, request, response, caller);
    } catch (error) {
      if (error instanceof Refusal) {
        const refused = protocol.error("invalidRequest", error.message);
        reply.finish(error.status, errorResponse(message?.id, refused), error.headers);
      } else if (!response.destroyed) {
        const failure = this.server.asRpcError(error, message?.method ?? "");
        reply.finish(error instanceof RpcError ? 400 : 500, errorResponse(message?.id, failure));
      }
    }
  }

  /** Checks the origin and the credentials, and returns who is calling. */
  private async admit({ headers }: IncomingMessage): Promise<string | undefined> {
    const { origin } = headers;
    if (origin !== undefined && !LOOPBACK_ORIGIN.test(origin) && !this.options.allowedOrigins?.includes(origin)) {
      throw new Refusal(403, "This origin is not allowed");
    }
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

  private async readBody(request: IncomingMessage): Promise<string> {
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

  private async answer(
    message: Message,
    request: IncomingMessage,
    response: ServerResponse,
    caller: string | undefined,
  ): Promise<void> {
    const { server } = this;
    const reply = new HttpReply(response);
    const era = server.eraOf(message, this.sessionHeader in request.headers);
    const isRequest = message.id !== undefined && message.method !== undefined;
    const opensSession = era === "legacy" && message.method === "initialize";
    const channel: Channel = { caller, send: (notification) => reply.event(notification) };
    if (era === "legacy") {
      channel.session = opensSession ? new Session() : this.findSession(request, caller);
    } else if (isRequest) {
      checkIntegrity(server.protocol, request.headers, message);
      const disconnected = new AbortController();
      response.once("close", () => disconnected.abort());
      channel.signal = disconnected.signal;
    }

    const answer = await server.dispatch(message, era, channel);
    if (!isRequest) return reply.finish(202);
    if (opensSession && answer?.result)
      response.setHeader(this.sessionHeader, this.sessions.add(channel.session!, caller));
    const status = this.statusOf(answer, era);
    // A cancelled request ends as a stream with no response.
    if (!answer || (this.options.alwaysStream && status === 200)) reply.startStream();
    reply.finish(status, answer);
  }

  private findSession({ headers }: IncomingMessage, caller: string | undefined): Session {
    const id = headers[this.sessionHeader];
    if (typeof id !== "string") throw new Refusal(400, "Send initialize first, and then its session id");
    const session = this.sessions.get(id, caller);
    if (!session) throw new Refusal(404, "The session has ended");
    const { protocol } = this.server;
    const version = headers[protocol.text("versionHeader")];
    if (typeof version === "string" && !protocol.legacyVersions.includes(version)) {
      throw new Refusal(400, `A session cannot use protocol version ${version}`);
    }
    return session;
  }

  private statusOf(answer: Response | undefined, era: Era): number {
    const { protocol } = this.server;
    const entry = Object.entries(MODERN_STATUSES).find(([name]) => protocol.code(name) === answer?.error?.code);
    const isModern = era === "modern" || !this.server.eras.includes("legacy");
    return entry && isModern ? entry[1] : 200;
  }
}
