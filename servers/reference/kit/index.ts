export { type Catalog, serveCatalog, structuredResult, textResult } from "./catalog.ts";
export type { PromptDefinition, ResourceDefinition, ToolDefinition } from "./catalog.ts";
export type { Context } from "./context.ts";
export { HttpEndpoint, type HttpOptions } from "./http.ts";
export { Protocol, RpcError } from "./protocol.ts";
export { type Authorization, type Handler, Server, type ServerOptions, type Verdict } from "./server.ts";
export { LineEndpoint, serveStdio } from "./stdio.ts";
