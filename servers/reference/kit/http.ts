import type { IncomingMessage, ServerResponse } from "node:http";
import type { Era } from "../../../spec/loader/format.ts";
import { DEFAULT_MAX_SESSIONS, Gate, type HttpOptions, Refusal } from "./gate.ts";
import { HttpReply } from "./http-reply.ts";
import { checkIntegrity } from "./integrity.ts";
import { type Message, parseMessage, type Response } from "./message.ts";
import type { Server } from "./server.ts";
import { type Channel, Session } from "./session.ts";
import { Sessions } from "./sessions.ts";

/** The statuses that the modern era gives to JSON-RPC errors. Other errors go with 200. */
const MODERN_STATUSES = {
  invalidParams: 400,
  headerMismatch: 400,
  missingCapability: 400,
  unsupportedVersion: 400,
  methodNotFound: 404,
};

/** Serves both eras on one Streamable HTTP endpoint. */
export class HttpEndpoint {
  private readonly gate: Gate;
  private readonly sessions: Sessions;
  private readonly sessionHeader: string;

  constructor(
    private readonly server: Server,
    private readonly options: HttpOptions = {},
  ) {
    this.gate = new Gate(server, options);
    this.sessions = new Sessions(options.maxSessions ?? DEFAULT_MAX_SESSIONS);
    this.sessionHeader = server.protocol.text("sessionHeader");
  }

  /** Answers one request, and never throws. Pass `body` if it has been read already. */
  async handle(request: IncomingMessage, response: ServerResponse, body?: string): Promise<void> {
    let message: Message | undefined;
    try {
      if (this.gate.answerPreflight(request, response)) return;
      const caller = await this.gate.admit(request);
      const sessionId = request.headers[this.sessionHeader];
      if (request.method === "GET" && sessionId) return openStream(this.findSession(request, caller), response);
      if (request.method === "DELETE" && sessionId) {
        this.findSession(request, caller);
        this.sessions.end(sessionId as string);
        return new HttpReply(response).finish(200);
      }
      if (request.method !== "POST") throw new Refusal(405, "Use POST", { allow: "POST" });
      message = parseMessage(this.server.protocol, body ?? (await this.gate.readBody(request)));
      await this.answer(message, request, response, caller);
    } catch (error) {
      this.gate.refuse(response, error, message?.id);
    }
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
      channel.headers = request.headers;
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

/** A session's stream for what belongs to no request. A newer one replaces it, and missed events are not replayed. */
function openStream(session: Session, response: ServerResponse): void {
  const reply = new HttpReply(response);
  const end = (): void => void response.end();
  session.push = (message) => reply.event(message);
  session.ended.addEventListener("abort", end);
  response.once("close", () => session.ended.removeEventListener("abort", end));
  reply.startStream();
  response.flushHeaders();
}
