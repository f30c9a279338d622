/** The reference server's tools that ask for input, run as tasks, or announce changes. */
import { setTimeout as sleep } from "node:timers/promises";
import { type Context, RpcError, structuredResult, textResult, type ToolDefinition } from "./kit/index.ts";
import { listing } from "./tools.ts";

interface FormAnswer {
  action: string;
  content?: { name: string; greeting: string };
}

const FORM = {
  type: "object",
  properties: { name: { type: "string" }, greeting: { type: "string", default: "Hello" } },
  required: ["name"],
};

function askForm(context: Context, key: string): Promise<FormAnswer> {
  const params = { mode: "form", message: `Who is there? (${key})`, requestedSchema: FORM };
  return context.ask<FormAnswer>(key, { method: "elicitation/create", params });
}

export async function askName(context: Context, key: string): Promise<string> {
  return (await askForm(context, key)).content?.name ?? "nobody";
}

const welcome: ToolDefinition = {
  listing: listing("welcome", "Asks the user's name in a form, and greets them."),
  async run(_, context) {
    const { action, content } = await askForm(context, "name");
    return textResult(content ? `${content.greeting}, ${content.name}` : action);
  },
};

const visit: ToolDefinition = {
  listing: listing("visit", "Asks the user to open a page."),
  async run(_, context) {
    const params = { mode: "url", message: "Sign in to go on.", url: "https://example.com/sign-in" };
    return textResult((await context.ask<FormAnswer>("page", { method: "elicitation/create", params })).action);
  },
};

const roots: ToolDefinition = {
  listing: listing("roots", "Returns the client's roots."),
  run: async (_, context) => structuredResult(await context.ask("roots", { method: "roots/list" })),
};

const sample: ToolDefinition = {
  listing: listing("sample", "Has the client's model answer a question, with one use of a tool."),
  async run(_, context) {
    const tools = [{ name: "clock", inputSchema: { type: "object" } }];
    const messages: object[] = [{ role: "user", content: { type: "text", text: "What time is it?" } }];
    const turn = (key: string) =>
      context.ask<{ content: { id?: string }[] }>(key, {
        method: "sampling/createMessage",
        params: { messages, tools, maxTokens: 50 },
      });
    const { content } = await turn("first");
    const results = [content]
      .flat()
      .map(({ id }) => ({ type: "tool_result", toolUseId: id ?? "", ...textResult("noon") }));
    messages.push({ role: "assistant", content }, { role: "user", content: results });
    return { content: [(await turn("second")).content].flat() };
  },
};

const reindex: ToolDefinition<{ confirm?: boolean; questions?: number; ms?: number; fail?: boolean }> = {
  listing: {
    name: "reindex",
    description: "Runs as a task. It can ask before it begins, ask while it runs, take a while, and fail.",
    inputSchema: {
      type: "object",
      properties: {
        confirm: { type: "boolean" },
        questions: { type: "integer", minimum: 0, maximum: 10 },
        ms: { type: "integer", minimum: 0, maximum: 600_000 },
        fail: { type: "boolean" },
      },
    },
    execution: { taskSupport: "required" },
  },
  prepare: ({ confirm }, context) => confirm && askName(context, "confirm"),
  async run({ questions = 0, ms = 20, fail }, context) {
    const names: string[] = [];
    for (let question = 1; question <= questions; question += 1)
      names.push(await askName(context, `question ${question}`));
    await sleep(ms, undefined, { signal: context.signal, ref: false });
    if (fail) throw new RpcError(4242, "The index is corrupt");
    return textResult(["reindexed", ...names].join(" "));
  },
};

const touch: ToolDefinition<{ what: string }> = {
  listing: listing("touch", "Announces a change to tools, prompts, resources, or the resource with that URI.", {
    what: { type: "string" },
  }),
  run({ what }, { server }) {
    if (["tools", "prompts", "resources"].includes(what)) server.broadcasts.publish(`${what}Changed`);
    else server.broadcasts.publish("resourceUpdated", { uri: what });
    return textResult(`touched ${what}`);
  },
};

const route: ToolDefinition = {
  listing: {
    name: "route",
    description: "Returns its arguments, which modern HTTP clients mirror into headers.",
    inputSchema: {
      type: "object",
      properties: {
        region: { type: "string", "x-mcp-header": "Region" },
        urgent: { type: ["boolean", "null"], "x-mcp-header": "Urgent" },
        target: { type: "object", properties: { shard: { type: "integer", "x-mcp-header": "Shard" } } },
      },
    },
  },
  run: (args) => structuredResult(args),
};

export const INTERACTIVE_TOOLS: ToolDefinition<never>[] = [welcome, visit, roots, sample, reindex, touch, route];
