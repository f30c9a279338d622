/**
 * The cheapest server that every contestant can talk to: `node canned-server.js <era> <stdio|http>`.
 * It speaks one era only, so that no client can pick the other.
 */
import { createServer } from "node:http";
import { createInterface } from "node:readline";

const [era, transport] = process.argv.slice(2);
const serverInfo = { name: "canned", version: "1" };
const capabilities = { tools: {} };
const tools = [{ name: "echo", inputSchema: { type: "object", properties: { text: { type: "string" } } } }];
const envelope =
  era === "modern" ? { resultType: "complete", _meta: { "io.modelcontextprotocol/serverInfo": serverInfo } } : {};
const cacheHints = era === "modern" ? { ttlMs: 3_600_000, cacheScope: "public" } : {};

/** @typedef {{ id?: string | number, method: string, params: { protocolVersion: string, arguments: { text: string } } }} Request */

/** @param {Request} request */
function resultOf({ method, params }) {
  if (method === "tools/call") return { content: [{ type: "text", text: params.arguments.text }] };
  if (method === "tools/list") return { tools, ...cacheHints };
  if (method === "server/discover" && era === "modern")
    return { supportedVersions: ["2026-07-28"], capabilities, ...cacheHints };
  if (method === "initialize" && era === "legacy") return { protocolVersion: "2025-11-25", capabilities, serverInfo };
  return undefined;
}

/** @param {string} text */
function answer(text) {
  /** @type {Request} */
  const request = JSON.parse(text);
  if (request.id === undefined) return undefined;
  const result = resultOf(request);
  const outcome = result
    ? { result: { ...result, ...envelope } }
    : { error: { code: -32601, message: "Unknown method" } };
  return JSON.stringify({ jsonrpc: "2.0", id: request.id, ...outcome });
}

if (transport === "stdio") {
  createInterface({ input: process.stdin }).on("line", (line) => {
    const response = answer(line);
    if (response) process.stdout.write(`${response}\n`);
  });
} else {
  const server = createServer((request, response) => {
    if (request.method !== "POST") return response.writeHead(405, { "content-length": 0 }).end();
    let text = "";
    request.setEncoding("utf8").on("data", (chunk) => (text += chunk));
    request.on("end", () => {
      const body = answer(text);
      if (!body) return response.writeHead(202, { "content-length": 0 }).end();
      response
        .writeHead(200, { "content-type": "application/json", "content-length": Buffer.byteLength(body) })
        .end(body);
    });
  });
  server.listen(0, "127.0.0.1", () => {
    const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
    console.log(`http://127.0.0.1:${port}/mcp`);
  });
}
