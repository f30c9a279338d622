import { type IncomingMessage, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { DEFAULT_MAX_MESSAGE_BYTES, Gate, type HttpOptions, Refusal } from "./gate.ts";
import type { Server } from "./server.ts";
import { StreamEndpoint } from "./stream.ts";

/** Serves both eras over WebSocket, with one message in each text frame. */
export class WebSocketEndpoint {
  private readonly gate: Gate;
  private readonly sockets: WebSocketServer;

  constructor(
    private readonly server: Server,
    options: HttpOptions = {},
  ) {
    this.gate = new Gate(server, options);
    this.sockets = new WebSocketServer({
      noServer: true,
      maxPayload: options.maxBodyBytes ?? DEFAULT_MAX_MESSAGE_BYTES,
    });
  }

  /** Takes over an HTTP server's `upgrade` event, and never throws. */
  async upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    socket.on("error", () => socket.destroy());
    try {
      const caller = await this.gate.admit(request);
      this.sockets.handleUpgrade(request, socket, head, (opened) => this.serve(opened, caller));
    } catch (error) {
      if (!(error instanceof Refusal)) this.server.asRpcError(error, "");
      const status = error instanceof Refusal ? error.status : 500;
      socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nconnection: close\r\n\r\n`);
    }
  }

  private serve(socket: WebSocket, caller: string | undefined): void {
    const stream = new StreamEndpoint(this.server, (text) => socket.send(text), caller);
    socket.on("message", (data) => void stream.handle(`${data}`));
    socket.on("error", () => socket.terminate());
    socket.on("close", () => stream.session.end());
  }
}
