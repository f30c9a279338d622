import type { Command } from "commander";
import { printCall } from "../through-sdk.ts";

export function run(words: string[], _options: unknown, cli: Command): Promise<void> {
  return printCall(words, cli, "tools", {});
}
