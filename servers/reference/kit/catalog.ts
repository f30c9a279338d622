import { Ajv2020, type ValidateFunction } from "ajv/dist/2020.js";
import type { Context } from "./context.ts";
import { checkParamHeaders } from "./integrity.ts";
import { type JsonObject, stringifyJson } from "./json.ts";
import type { Server } from "./server.ts";

type Result = object | Promise<object>;
type Strings = Record<string, string>;

interface Listed {
  /** What the list shows. */
  listing: { name: string } & JsonObject;
  /** Every value that an argument can have, for completions. */
  suggestions?: Record<string, string[]>;
}

export interface ToolDefinition<Args = JsonObject> extends Listed {
  /** Runs before `run`, and outside any task, so it is the place to ask whether to begin. */
  prepare?(args: Args, context: Context): unknown;
  /** With `execution.taskSupport` in the listing, it runs as a task whenever the client's era allows. */
  run(args: Args, context: Context): Result;
}

export interface PromptDefinition extends Listed {
  get(args: Strings, context: Context): Result;
}

export interface ResourceDefinition extends Listed {
  /** Returns the contents at `uri`, or nothing if they are not this entry's. */
  read(uri: string, context: Context): object[] | undefined | Promise<object[] | undefined>;
}

export interface Catalog {
  tools?: ToolDefinition<never>[];
  prompts?: PromptDefinition[];
  resources?: ResourceDefinition[];
  resourceTemplates?: ResourceDefinition[];
  pageSize?: number;
}

export function textResult(text: string): JsonObject {
  return { content: [{ type: "text", text }] };
}

/** Data for programs, with its JSON as text for clients that only read text. */
export function structuredResult(value: unknown): JsonObject {
  return { ...textResult(stringifyJson(value)), structuredContent: value };
}

const MAX_SUGGESTIONS = 100;
const ajv = new Ajv2020({ strict: false, validateFormats: false });

/** Registers the methods that list and use the catalog's entries. */
export function serveCatalog(server: Server, catalog: Catalog): void {
  const { tools, prompts, resources, resourceTemplates, pageSize = 100 } = catalog;
  const readable = [...(resources ?? []), ...(resourceTemplates ?? [])];
  if (tools) {
    serveList(server, "listTools", tools, pageSize);
    serveTools(server, tools as ToolDefinition[]);
  }
  if (prompts) {
    serveList(server, "listPrompts", prompts, pageSize);
    servePrompts(server, prompts);
  }
  if (readable.length > 0) {
    serveList(server, "listResources", resources ?? [], pageSize);
    serveList(server, "listResourceTemplates", resourceTemplates ?? [], pageSize);
    serveReads(server, readable);
    server.register<{ uri: string }>("subscribeResource", ({ uri }, { channel }) =>
      server.broadcasts.subscribe(channel.session!, uri),
    );
    server.register<{ uri: string }>("unsubscribeResource", ({ uri }, { channel }) => {
      channel.session!.subscriptions.delete(uri);
      return {};
    });
  }
  if (prompts || resourceTemplates) serveCompletions(server, catalog);
}

/** Lists are in the order of their names, whatever the order of definition. A cursor is the last name shown. */
function serveList(server: Server, operation: string, entries: Listed[], pageSize: number): void {
  const { items } = server.protocol.spec.operations[operation]!.paging!;
  const listings = entries.map(({ listing }) => listing).sort((left, right) => (left.name < right.name ? -1 : 1));
  const cursorOf = (name: string): string => Buffer.from(name).toString("base64url");
  server.register<{ cursor?: string }>(operation, ({ cursor }) => {
    const start = listings.findIndex(({ name }) => cursorOf(name) === cursor) + 1;
    if (cursor !== undefined && start === 0) throw server.protocol.error("invalidParams", "Unknown cursor");
    const page = listings.slice(start, start + pageSize);
    const hasMore = start + pageSize < listings.length;
    return { [items]: page, nextCursor: hasMore ? cursorOf(page.at(-1)!.name) : undefined };
  });
}

function find<Entry extends Listed>(server: Server, what: string, entries: Entry[], name: string): Entry {
  const entry = entries.find(({ listing }) => (listing.uriTemplate ?? listing.name) === name);
  if (!entry) throw server.protocol.error("invalidParams", `Unknown ${what}: ${name}`);
  return entry;
}

function serveTools(server: Server, tools: ToolDefinition[]): void {
  type Params = { name: string; arguments?: JsonObject; task?: JsonObject };
  server.register<Params>("callTool", async ({ name, arguments: args = {}, task }, context) => {
    const tool = find(server, "tool", tools, name);
    const { inputSchema, execution } = tool.listing as {
      inputSchema?: JsonObject;
      execution?: { taskSupport: string };
    };
    const { headers } = context.channel;
    if (headers) checkParamHeaders(server.protocol, headers, inputSchema, args);
    const validate: ValidateFunction = ajv.compile(inputSchema!);
    if (!validate(args)) {
      // A result, not an RPC error, so that a model sees it and can correct itself.
      return { ...textResult(ajv.errorsText(validate.errors, { dataVar: "arguments" })), isError: true };
    }

    const support = execution?.taskSupport ?? "forbidden";
    const isRequired = support === "required";
    const isAsked =
      context.era === "modern" ? isRequired || context.extension(server.protocol.text("tasksExtension")) : task;
    if (isRequired && !isAsked) throw server.protocol.error("methodNotFound", `${name} must be called as a task`);
    await tool.prepare?.(args, context);
    if (support === "forbidden" || !isAsked) return tool.run(args, context);
    return server.tasks.start(context, (taskContext) => tool.run(args, taskContext));
  });
}

function servePrompts(server: Server, prompts: PromptDefinition[]): void {
  server.register<{ name: string; arguments?: Strings }>("getPrompt", ({ name, arguments: args = {} }, context) => {
    const prompt = find(server, "prompt", prompts, name);
    const declared = (prompt.listing.arguments ?? []) as { name: string; required?: boolean }[];
    const missing = declared.find((argument) => argument.required && !Object.hasOwn(args, argument.name));
    if (missing) throw server.protocol.error("invalidParams", `Missing argument: ${missing.name}`);
    return prompt.get(args, context);
  });
}

function serveReads(server: Server, entries: ResourceDefinition[]): void {
  server.register<{ uri: string }>("readResource", async ({ uri }, context) => {
    for (const entry of entries) {
      const contents = (entry.listing.uri ?? uri) === uri ? await entry.read(uri, context) : undefined;
      if (contents) return { contents };
    }
    const code = context.era === "modern" ? "invalidParams" : "resourceNotFound";
    throw server.protocol.error(code, "Resource not found", { uri });
  });
}

function serveCompletions(server: Server, { prompts = [], resourceTemplates = [] }: Catalog): void {
  type Params = { ref: { type: string; name: string; uri: string }; argument: { name: string; value: string } };
  server.register<Params>("complete", ({ ref, argument }) => {
    const { suggestions = {} } =
      ref.type === "ref/prompt"
        ? find(server, "prompt", prompts, ref.name)
        : find(server, "resource template", resourceTemplates, ref.uri);
    const known = Object.hasOwn(suggestions, argument.name) ? suggestions[argument.name]! : [];
    const values = known.filter((value) => value.startsWith(argument.value));
    const total = values.length;
    return { completion: { values: values.slice(0, MAX_SUGGESTIONS), total, hasMore: total > MAX_SUGGESTIONS } };
  });
}
