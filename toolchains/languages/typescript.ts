import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../generator/languages.ts";
import { type Command, type Contestant, run, type Toolchain } from "../toolchain.ts";

const INSTALL = ["install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"];

function node(script: string): Command {
  return { command: process.execPath, args: [script] };
}

function tool(name: string, from: string): string {
  return join(from, "node_modules", ".bin", name);
}

/** Lets `folder` import the SDK by its package name. */
function linkSdk(folder: string, sdk: string): void {
  const link = join(folder, "node_modules", "sextet");
  mkdirSync(join(folder, "node_modules"), { recursive: true });
  if (!existsSync(link)) symlinkSync(sdk, link, "junction");
}

export const toolchain: Toolchain = {
  requirements: [
    { name: "npm", probe: ["npm", "--version"], debian: ["npm"] },
    { name: "Chromium", probe: ["chromium", "--version"], debian: ["chromium"], forChecks: true },
  ],

  async buildDriver({ sdk, driver }) {
    await run(sdk, "npm", INSTALL);
    await run(sdk, tool("tsc", sdk), []);
    linkSdk(driver, sdk);
    await run(driver, tool("tsc", sdk), []);
    return { typescript: node(join(driver, "dist", "main.js")) };
  },

  // Building has checked the types, and `pnpm lint` covers the files that are not generated.
  async check({ sdk, driver }) {
    const generated = [join(sdk, "src", "generated"), join(driver, "src")];
    await run(ROOT, tool("prettier", ROOT), ["--check", "--ignore-path", ".prettierignore", ...generated]);
    await run(ROOT, tool("oxlint", ROOT), ["--deny-warnings", "--no-ignore", ...generated]);
    await run(sdk, "npm", ["test"]);
  },

  async buildExample({ sdk }, name) {
    return node(join(sdk, "examples", `${name}.js`));
  },

  async buildBench({ sdk, bench }) {
    await run(bench, "npm", INSTALL);
    linkSdk(bench, sdk);
    const peer = (name: string, script: string, eras: Contestant["eras"]): Contestant => {
      const { version } = JSON.parse(readFileSync(join(bench, "node_modules", name, "package.json"), "utf8"));
      return { name: `${name} ${version}`, role: "peer", eras, command: node(join(bench, script)) };
    };
    return [
      { name: "sextet", role: "ours", eras: ["modern"], command: node(join(bench, "ours.js")) },
      peer("@modelcontextprotocol/client", "official.js", ["legacy", "modern"]),
      peer("@modelcontextprotocol/sdk", "official-v1.js", ["legacy"]),
    ];
  },
};
