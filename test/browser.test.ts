import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { createReferenceServer, listen } from "../servers/reference/reference.ts";
import { Workspace } from "../toolchains/workspace.ts";
import { openPage } from "./chromium.ts";
import { fixture } from "./helpers.ts";

async function bundle() {
  const workspace = new Workspace("typescript");
  await workspace.drivers();
  const stdin = { contents: readFileSync(fixture("page.js")), resolveDir: workspace.folders.driver };
  const { outputFiles } = await build({ stdin, bundle: true, platform: "browser", write: false });
  return outputFiles[0].text;
}

test("the TypeScript SDK works in a page from another origin, in both eras", async () => {
  const content = await bundle();
  const mcp = await listen(createReferenceServer(), 0);
  const site = createServer((_, response) => response.end("A page"));
  await once(site.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => [mcp.http, site].forEach((server) => server.close().closeAllConnections()));

  const page = await openPage();
  await page.goto(`http://127.0.0.1:${site.address().port}`);
  await page.addScriptTag({ content });

  for (const url of [mcp.url, mcp.url.replace("http", "ws")]) {
    for (const era of ["modern", "legacy"]) {
      expect(await page.evaluate((args) => window.tour(...args), [url, era])).toEqual({
        era,
        progress: [1, 2],
        sum: { sum: 3 },
        routed: { region: "Zürich" },
        greeting: "Hello, Zoë",
        task: "reindexed",
        updated: "memo:///welcome",
      });
    }
  }
});
