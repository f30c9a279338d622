import type { Command } from "commander";
import { parse } from "lossless-json";
import { isObject } from "../../servers/reference/kit/json.ts";
import { printCall } from "../through-sdk.ts";

export function run(words: string[], { tool, args }: { tool: string; args: string }, cli: Command): Promise<void> {
  let parsed: unknown;
  try {
    parsed = parse(args);
  } catch (error) {
    cli.error(`error: --args is not JSON: ${(error as Error).message}`);
  }
  if (!isObject(parsed)) cli.error("error: --args must be a JSON object");
  return printCall(words, cli, "callTool", { name: tool, arguments: parsed });
}
