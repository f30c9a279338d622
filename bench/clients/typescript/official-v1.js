import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { job, measure } from "./measure.js";

const client = new Client({ name: "bench", version: "1" });
await client.connect(job.url ? new StreamableHTTPClientTransport(job.url) : new StdioClientTransport(job.command));
await measure((text) => client.callTool({ name: "echo", arguments: { text } }));
await client.close();
