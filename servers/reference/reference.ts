import { once } from "node:events";
import { createServer, type Server as HttpServer } from "node:http";
import {
  HttpEndpoint,
  type HttpOptions,
  Protocol,
  serveCatalog,
  Server,
  type ServerOptions,
  SseEndpoint,
  WebSocketEndpoint,
} from "./kit/index.ts";
import { PROMPTS, RESOURCE_TEMPLATES, RESOURCES } from "./library.ts";
import { INTERACTIVE_TOOLS } from "./interactive.ts";
import { PLAIN_TOOLS } from "./tools.ts";

export const MCP_PATH = "/mcp";
const SSE_PATH = "/sse";

export interface ReferenceOptions extends Partial<ServerOptions> {
  pageSize?: number;
}

export function createReferenceServer({
  protocol = new Protocol(),
  pageSize,
  ...options
}: ReferenceOptions = {}): Server {
  const server = new Server({
    info: { name: "sextet-reference", version: protocol.spec.package.version! },
    instructions: "A server to test clients against. Its tools change nothing.",
    protocol,
    ...options,
  });
  serveCatalog(server, {
    tools: [...PLAIN_TOOLS, ...INTERACTIVE_TOOLS],
    prompts: PROMPTS,
    resources: RESOURCES,
    resourceTemplates: RESOURCE_TEMPLATES,
    pageSize,
  });
  return server;
}

/** Serves on 127.0.0.1. Port 0 takes any free one. */
export async function listen(
  server: Server,
  port: number,
  options?: HttpOptions,
): Promise<{ url: string; http: HttpServer }> {
  const endpoint = new HttpEndpoint(server, options);
  const sse = new SseEndpoint(server, options);
  const sockets = new WebSocketEndpoint(server, options);
  const http = createServer((request, response) => {
    const [path] = request.url!.split("?");
    if (path === MCP_PATH) void endpoint.handle(request, response);
    else if (path === SSE_PATH) void sse.handle(request, response);
    else response.writeHead(404, { "content-type": "text/plain" }).end(`The MCP endpoint is ${MCP_PATH}\n`);
  });
  http.on("upgrade", (request, socket, head) => void sockets.upgrade(request, socket, head));
  await once(http.listen(port, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${(http.address() as { port: number }).port}${MCP_PATH}`, http };
}
