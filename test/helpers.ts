import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { ROOT } from "../generator/languages.ts";

export const CLI = join(ROOT, "cli", "sextet.js");

export function sextet(...args: string[]) {
  return execa(process.execPath, [CLI, ...args], { reject: false, stdin: "ignore" });
}

export function fixture(name: string) {
  return join(ROOT, "test", "fixtures", name);
}

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "sextet-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const EVERYTHING = join(ROOT, "node_modules/@modelcontextprotocol/server-everything/dist/index.js");

/** Starts a Node server that prints its URL, and stops it after the test. */
export async function startServer(...args: string[]) {
  const child = execa(process.execPath, args, { reject: false, buffer: false, stderr: "ignore" });
  onTestFinished(async () => void (child.kill(), await child));
  let printed = "";
  return new Promise<string>((resolve, reject) => {
    child.stdout.on("data", (chunk) => {
      const url = /http:\/\/127\S+(?=\n)/.exec((printed += chunk));
      if (url) resolve(url[0]);
    });
    void child.then(() => reject(new Error(`the server ended: ${printed}`)));
  });
}
