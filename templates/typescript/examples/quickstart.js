// node examples/quickstart.js http://127.0.0.1:3000/mcp
import { Client, expandTemplate } from "sextet";

const mcp = await Client.connect(process.argv[2]);
try {
  console.log("era:", mcp.getEra());
  for await (const tool of mcp.tools()) console.log("tool:", tool.name);

  const onProgress = ({ progress }) => console.log("progress:", progress);
  const result = await mcp.callTool("count", { to: 2 }, { onProgress });
  for (const block of result.content) {
    if (block.type === "text") console.log("result:", block.text);
  }

  const note = await mcp.readResource(expandTemplate("note:///{name}", { name: "to do" }));
  console.log("resource:", note.contents[0].text);
} finally {
  await mcp.close();
}
