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
