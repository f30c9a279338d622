import type { IncomingMessage, ServerResponse } from "node:http";
import { DEFAULT_MAX_SESSIONS, Gate, type HttpOptions, Refusal } from "./gate.ts";
import { HttpReply } from "./http-reply.ts";
import type { Server } from "./server.ts";
import { Sessions } from "./sessions.ts";
import { StreamEndpoint } from "./stream.ts";
import type { Session } from "./session.ts";

/** The HTTP+SSE transport of 2024-11-05: a GET opens a stream, whose first event says where to post. */
export class SseEndpoint {
  private readonly gate: Gate;
  private readonly sessions: Sessions;
  private readonly streams = new WeakMap<Session, StreamEndpoint>();

  constructor(
    private readonly server: Server,
    options: HttpOptions = {},
  ) {
    this.gate = new Gate(server, options);
    this.sessions = new Sessions(options.maxSessions ?? DEFAULT_MAX_SESSIONS);
  }

  /** Answers one request, and never throws. Pass `body` if it has been read already. */
  async handle(request: IncomingMessage, response: ServerResponse, body?: string): Promise<void> {
    try {
      if (this.gate.answerPreflight(request, response)) return;
      const caller = await this.gate.admit(request);
      if (request.method === "GET") return this.open(response, caller);
      const id = new URLSearchParams(request.url!.split("?")[1]).get("session");
      if (request.method !== "POST" || id === null)
        return new HttpReply(response).finish(405, undefined, { allow: "GET" });
      const session = this.sessions.get(id, caller);
      if (!session) throw new Refusal(404, "The session has ended");
      void this.streams.get(session)!.handle(body ?? (await this.gate.readBody(request)));
      new HttpReply(response).finish(202);
    } catch (error) {
      this.gate.refuse(response, error);
    }
  }

  private open(response: ServerResponse, caller: string | undefined): void {
    const reply = new HttpReply(response);
    const stream = new StreamEndpoint(this.server, (text) => reply.rawEvent("message", text), caller);
    const id = this.sessions.add(stream.session, caller);
    this.streams.set(stream.session, stream);
    stream.session.ended.addEventListener("abort", () => response.end());
    response.once("close", () => this.sessions.end(id));
    reply.rawEvent(this.server.protocol.text("endpointEvent"), `?session=${id}`);
  }
}
