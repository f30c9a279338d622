import { once } from "node:events";
import * as http from "node:http";
import * as https from "node:https";
import type { AddressInfo } from "node:net";
import { type WebSocket, WebSocketServer } from "ws";
import { HttpReply } from "../../servers/reference/kit/http-reply.ts";
import { HttpEndpoint, type Server, SseEndpoint, StreamEndpoint } from "../../servers/reference/kit/index.ts";
import { type JsonObject, stringifyJson } from "../../servers/reference/kit/json.ts";
import { MCP_PATH } from "../../servers/reference/reference.ts";
import type { Case, HttpScript } from "./cases.ts";
import { testCertificates } from "./certificates.ts";
import { Proxy } from "./proxy.ts";
import { tappedResponse } from "./tapped-response.ts";
import { type Arrival, streamArrival, type Tap, type Wire } from "./wire.ts";

export class HttpWire implements Wire {
  endpoint: JsonObject = {};
  variables: JsonObject = {};
  /** How many TCP connections the client has opened. */
  connections = 0;

  proxy: Proxy | undefined;
  private readonly sockets = new WebSocketServer({ noServer: true });

  private constructor(private readonly listener: http.Server) {
    listener.on("connection", () => (this.connections += 1));
  }

  /** Serves Streamable HTTP, HTTP+SSE or WebSocket, as the case's transport says. */
  static async open(server: Server, { spec, transport }: Case, tap: Tap): Promise<HttpWire> {
    const { alwaysStream, tls, clientCertificates, proxy } = spec.server ?? {};
    const reference = transport === "sse" ? new SseEndpoint(server) : new HttpEndpoint(server, { alwaysStream });
    const certificates = tls ? await testCertificates() : undefined;
    const tapped = { ServerResponse: tappedResponse(tap) };
    const listener = certificates
      ? https.createServer({ ...tapped, ...certificates.server, requestCert: clientCertificates })
      : http.createServer(tapped);
    listener.on("request", (request, response) => {
      let text = "";
      request.setEncoding("utf8").on("data", (chunk) => (text += chunk));
      request.on("end", () => tap.arrived(toArrival(text, request, response, reference)));
    });
    await once(listener.listen(0, "127.0.0.1"), "listening");

    const wire = new HttpWire(listener);
    listener.on("upgrade", (request, socket, head) => {
      wire.sockets.handleUpgrade(request, socket, head, (opened) => wire.accept(opened, request, server, tap));
    });
    const { port } = listener.address() as AddressInfo;
    if (proxy) wire.proxy = await Proxy.open(port);
    const scheme = (transport === "websocket" ? "ws" : "http") + (tls ? "s" : "");
    wire.endpoint = { url: `${scheme}://127.0.0.1:${port}${MCP_PATH}` };
    wire.variables = { port, proxy: wire.proxy?.url, ...certificates?.files };
    return wire;
  }

  async quiet(): Promise<void> {
    await Promise.all([...this.sockets.clients].map((socket) => once(socket, "close")));
  }

  close(): void {
    this.listener.close().closeAllConnections();
    this.proxy?.close();
    for (const socket of this.sockets.clients) socket.terminate();
  }

  private accept(socket: WebSocket, request: http.IncomingMessage, server: Server, tap: Tap): void {
    const write = (data: string | Buffer): void => {
      tap.sent(data);
      socket.send(`${data}`);
    };
    const stream = new StreamEndpoint(server, write);
    socket.on("error", () => socket.terminate()).on("close", () => stream.session.end());
    socket.on("message", (data, isBinary) => {
      const text = isBinary ? "a binary frame" : `${data}`;
      const arrival = streamArrival(text, stream, write, () => socket.terminate());
      tap.arrived({ ...arrival, openingHeaders: request.headers });
    });
  }
}

function toArrival(
  text: string,
  request: http.IncomingMessage,
  response: http.ServerResponse,
  reference: HttpEndpoint | SseEndpoint,
): Arrival {
  const reply = new HttpReply(response);
  const disconnected = new Promise<void>((resolve) => {
    response.once("close", () => {
      if (!response.writableEnded) resolve();
    });
  });
  const respond = ({ status, headers, body = "", open }: HttpScript): void => {
    const isText = typeof body === "string";
    response.writeHead(status, { ...(!isText && { "content-type": "application/json" }), ...headers });
    if (open) response.flushHeaders();
    else response.end(isText ? body : stringifyJson(body));
  };
  return {
    text,
    http: {
      method: request.method!,
      path: request.url!,
      headers: request.headers,
      disconnected,
      respond,
    },
    // Ending the socket lets what was written arrive first.
    drop: () => request.socket.end(),
    serve: () => void reference.handle(request, response, text),
    send: (message, isResponse) => (isResponse ? reply.finish(200, message) : reply.event(message)),
    write(bytes) {
      reply.startStream();
      response.write(bytes);
    },
    end() {
      reply.startStream();
      response.end();
    },
  };
}
