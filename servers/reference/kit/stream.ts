import { stringifyJson } from "./json.ts";
import { errorResponse, parseMessage } from "./message.ts";
import type { Server } from "./server.ts";
import { Session } from "./session.ts";

/** One client on anything that carries whole messages both ways. It may speak either era. */
export class StreamEndpoint {
  readonly session = new Session();

  constructor(
    private readonly server: Server,
    private readonly write: (text: string) => void,
    private readonly caller?: string,
  ) {
    this.session.push = this.send;
  }

  readonly send = (message: unknown): void => this.write(stringifyJson(message));

  /** Answers one message, and never throws. */
  async handle(text: string): Promise<void> {
    const { server, session, send, caller } = this;
    try {
      const message = parseMessage(server.protocol, text);
      const era = server.eraOf(message, session.version !== undefined);
      const response = await server.dispatch(message, era, { session, send, caller });
      if (response) send(response);
    } catch (error) {
      send(errorResponse(undefined, server.asRpcError(error, "")));
    }
  }
}
