import { once } from "node:events";
import * as http from "node:http";
import * as https from "node:https";
import type { AddressInfo } from "node:net";
import { HttpReply } from "../../servers/reference/kit/http-reply.ts";
import { HttpEndpoint, type Server } from "../../servers/reference/kit/index.ts";
import { type JsonObject, stringifyJson } from "../../servers/reference/kit/json.ts";
import { MCP_PATH } from "../../servers/reference/reference.ts";
import type { CaseSpec, HttpScript } from "./cases.ts";
import { testCertificates } from "./certificates.ts";
import type { Arrival, Wire } from "./wire.ts";

export class HttpWire implements Wire {
  endpoint: JsonObject = {};
  variables: JsonObject = {};
  /** How many TCP connections the client has opened. */
  connections = 0;

  private constructor(private readonly listener: http.Server) {
    listener.on("connection", () => (this.connections += 1));
  }

  static async open(
    server: Server,
    options: CaseSpec["server"],
    onArrival: (arrival: Arrival) => void,
  ): Promise<HttpWire> {
    const reference = new HttpEndpoint(server, { alwaysStream: options?.alwaysStream });
    const certificates = options?.tls ? await testCertificates() : undefined;
    const listener = certificates ? https.createServer(certificates) : http.createServer();
    listener.on("request", (request, response) => {
      let text = "";
      request.setEncoding("utf8").on("data", (chunk) => (text += chunk));
      request.on("end", () => onArrival(toArrival(text, request, response, reference)));
    });
    await once(listener.listen(0, "127.0.0.1"), "listening");

    const wire = new HttpWire(listener);
    const { port } = listener.address() as AddressInfo;
    wire.endpoint = { url: `${certificates ? "https" : "http"}://127.0.0.1:${port}${MCP_PATH}` };
    wire.variables = { port, caFile: certificates?.caFile };
    return wire;
  }

  async quiet(): Promise<void> {}

  close(): void {
    this.listener.close();
    this.listener.closeAllConnections();
  }
}

function toArrival(
  text: string,
  request: http.IncomingMessage,
  response: http.ServerResponse,
  reference: HttpEndpoint,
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
      // Ending the socket lets what was written arrive first.
      drop: () => request.socket.end(),
    },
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
