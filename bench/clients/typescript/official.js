import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { job, measure } from "./measure.js";

const versionNegotiation = { mode: job.era === "modern" ? "auto" : "legacy" };
const client = new Client({ name: "bench", version: "1" }, { versionNegotiation });
await client.connect(job.url ? new StreamableHTTPClientTransport(job.url) : new StdioClientTransport(job.command));
await measure((text) => client.callTool({ name: "echo", arguments: { text } }));
await client.close();
