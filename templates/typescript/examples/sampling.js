// node examples/sampling.js http://127.0.0.1:3000/mcp
import { Client } from "sextet";

/** Stands in for your model: it uses the first tool, and then repeats what the tool said. */
function sampling({ messages, tools }) {
  const [last] = [messages.at(-1).content].flat();
  const content =
    last.type === "tool_result" ? last.content : [{ type: "tool_use", id: "1", name: tools[0].name, input: {} }];
  return { role: "assistant", model: "example", content };
}

const mcp = await Client.connect(process.argv[2], { sampling, samplingTools: true });
console.log("sampled:", (await mcp.callTool("sample")).content[0].text);
await mcp.close();
