import { setTimeout as sleep } from "node:timers/promises";
import { RpcError, structuredResult, textResult, type ToolDefinition } from "./kit/index.ts";
import { SILENT_WAV, WHITE_PIXEL_PNG } from "./media.ts";

const READ_ONLY = { readOnlyHint: true, openWorldHint: false };
const MAX_TEXT_BYTES = 60 * 1024 * 1024;

export function listing(
  name: string,
  description: string,
  properties: Record<string, object> = {},
): ToolDefinition["listing"] {
  const inputSchema = { type: "object", properties, required: Object.keys(properties) };
  return { name, description, inputSchema, annotations: READ_ONLY };
}

const echo: ToolDefinition<{ text: string }> = {
  listing: listing("echo", "Returns the text.", { text: { type: "string" } }),
  run: ({ text }) => textResult(text),
};

const mirror: ToolDefinition = {
  listing: listing("mirror", "Returns its arguments as structured content."),
  run: (args) => structuredResult(args),
};

const add: ToolDefinition<{ a: number; b: number }> = {
  listing: {
    ...listing("add", "Adds two numbers.", { a: { type: "number" }, b: { type: "number" } }),
    outputSchema: { type: "object", properties: { sum: { type: "number" } }, required: ["sum"] },
  },
  run: ({ a, b }) => structuredResult({ sum: a + b }),
};

const count: ToolDefinition<{ to: number }> = {
  listing: listing("count", "Counts up, reporting progress.", { to: { type: "integer", minimum: 0, maximum: 10_000 } }),
  run({ to }, context) {
    for (let step = 1; step <= to; step += 1) context.progress(step, to, `step ${step}`);
    return textResult(`counted to ${to}`);
  },
};

const log: ToolDefinition = {
  listing: listing("log", "Logs one entry each at debug, info and error."),
  run(_, context) {
    for (const level of ["debug", "info", "error"]) context.log(level, `an entry at ${level}`, "reference");
    return textResult("logged");
  },
};

const wait: ToolDefinition<{ ms: number }> = {
  listing: listing("wait", "Waits, until cancelled if need be.", {
    ms: { type: "integer", minimum: 0, maximum: 600_000 },
  }),
  run: ({ ms }, { signal }) => sleep(ms, textResult(`waited ${ms} ms`), { signal }),
};

const fill: ToolDefinition<{ bytes: number }> = {
  listing: listing("fill", "Returns a text of that size.", {
    bytes: { type: "integer", minimum: 0, maximum: MAX_TEXT_BYTES },
  }),
  run: ({ bytes }) => textResult("x".repeat(bytes)),
};

const media: ToolDefinition = {
  listing: listing("media", "Returns one block of each kind."),
  run: () => ({
    content: [
      { type: "text", text: "one of each", annotations: { audience: ["user"], priority: 0.5 } },
      { type: "image", mimeType: "image/png", data: WHITE_PIXEL_PNG },
      { type: "audio", mimeType: "audio/wav", data: SILENT_WAV },
      { type: "resource_link", uri: "memo:///welcome", name: "welcome" },
      { type: "resource", resource: { uri: "memo:///inline", text: "inline" } },
    ],
  }),
};

const fail: ToolDefinition<{ how: "result" | "rpc" | "crash" }> = {
  listing: listing("fail", "Fails in the chosen way.", { how: { enum: ["result", "rpc", "crash"] } }),
  run({ how }) {
    if (how === "rpc") throw new RpcError(4242, "Refused on purpose", { how });
    if (how === "crash") throw new Error("a crash whose details the client must not see");
    return { ...textResult("failed on purpose"), isError: true };
  },
};

export const PLAIN_TOOLS: ToolDefinition<never>[] = [echo, mirror, add, count, log, wait, fill, media, fail];
