import type { Command } from "commander";
import { parse } from "lossless-json";
import { Driver } from "../conformance/runner/driver.ts";
import { type JsonObject, stringifyJson } from "../servers/reference/kit/json.ts";
import { Workspace } from "../toolchains/workspace.ts";
import { CommandError, oneLine } from "./output.ts";

export interface ServerOptions {
  lang: string;
  url?: string;
}

/** Makes one call through a language's SDK with default options, and prints its result. */
export async function printCall(words: string[], cli: Command, method: string, params: JsonObject): Promise<void> {
  const { lang, url } = cli.opts<ServerOptions>();
  const [command, ...args] = words;
  if ((url === undefined) === (command === undefined)) cli.error("error: give either --url URL or -- COMMAND");

  const [main] = Object.values(await new Workspace(lang).drivers());
  // This parser keeps every number as its text.
  const driver = new Driver(main!, (line) => parse(line, undefined, { onDuplicateKey: ({ newValue }) => newValue }));
  const perform = async (order: JsonObject): Promise<unknown> => {
    const outcome = await driver.send(order).outcome;
    if (outcome.error) throw new CommandError(outcome.error.kind, oneLine(outcome.error.message));
    return outcome.result;
  };
  try {
    const client = driver.newClient((_, warning) => console.error(`warning: ${oneLine(`${warning}`)}`));
    const endpoint = url === undefined ? { command, args } : { url };
    await perform({ op: "connect", client, endpoint, options: {}, callbacks: ["onWarning"], handlers: [] });
    console.log(stringifyJson(await perform({ op: "call", client, method, params, options: {} }), 2));
  } finally {
    await driver.stop();
  }
}
