// node examples/features.js http://127.0.0.1:3000/mcp
import { Client, McpError } from "sextet";

const url = process.argv[2];
const text = (result) => result.content[0].text;

// Input: the same handlers answer in both eras, also from inside a task.
const mcp = await Client.connect(url, {
  roots: [{ uri: "file:///project" }],
  elicitation: () => ({ action: "accept", content: { name: "Ada" } }),
  urlElicitation: () => ({ action: "decline" }),
});
console.log("form:", text(await mcp.callTool("welcome")));
console.log("page:", text(await mcp.callTool("visit")));
console.log("root:", (await mcp.callTool("roots")).structuredContent.roots[0].uri);

// Tasks: callTool waits for one. With startTool you keep its id, and any client can wait.
console.log("task:", text(await mcp.callTool("reindex", { questions: 1 })));
const { task } = await mcp.startTool("reindex");
await mcp.close();
const later = await Client.connect(url);
console.log("picked up:", text(await later.waitForTask(task.taskId)));
await later.close();

// Subscriptions, here over WebSocket.
let onResourceUpdated;
const updated = new Promise((resolve) => (onResourceUpdated = resolve));
const watcher = await Client.connect(url.replace("http", "ws"), { onResourceUpdated });
await watcher.subscribe("memo:///welcome");
await watcher.callTool("touch", { what: "memo:///welcome" });
console.log("updated:", (await updated).uri);
await watcher.close();

// HTTP settings, caching, and a method that the spec lacks. `proxy`, `caFile` and `certFile` go here too.
const own = await Client.connect(url, { httpClient: fetch, headers: { "x-team": "red" }, readCache: true });
const memo = await own.readResource("memo:///welcome", { refresh: true, headers: { "x-trace": "1" } });
console.log("read:", memo.contents[0].text);
try {
  await own.request("example/unknown", { n: 1 });
} catch (error) {
  if (error instanceof McpError) console.log("refused:", error.kind, error.code);
}
await own.close();

// A transport of your own. This one is a server that can only describe itself.
const inMemory = {
  open: (sink) => ({
    send(message) {
      const result = { supportedVersions: ["2026-07-28"], capabilities: {} };
      sink.message(JSON.stringify({ jsonrpc: "2.0", id: JSON.parse(message).id, result }));
    },
    close() {},
  }),
};
const local = await Client.connect(inMemory);
console.log("own transport:", local.getEra());
await local.close();
