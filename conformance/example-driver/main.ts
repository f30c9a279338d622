/** A small driver over the official TypeScript client, as a pattern for your own. */
import { createInterface } from "node:readline";
import {
  type CacheableRequestOptions,
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
} from "@modelcontextprotocol/client";
import { connect, type ConnectOrder } from "./connect.ts";

interface Order extends ConnectOrder {
  id: number;
  op: string;
  client: number;
  target: number;
  ask: number;
  result: object;
  failure?: string;
  method: string;
  params: object;
}

const KINDS: Partial<Record<SdkErrorCode, string>> = {
  [SdkErrorCode.RequestTimeout]: "timeout",
  [SdkErrorCode.ConnectionClosed]: "closed",
  [SdkErrorCode.NotConnected]: "closed",
  [SdkErrorCode.InvalidResult]: "invalid_response",
  [SdkErrorCode.UnsupportedResultType]: "invalid_response",
  [SdkErrorCode.InputRequiredRoundsExceeded]: "limit",
  [SdkErrorCode.ListPaginationExceeded]: "limit",
};

const clients = new Map<number, Client>();
const running = new Map<number, AbortController>();
const questions: ((answer: Order) => void)[] = [];

function report(line: object): void {
  console.log(JSON.stringify(line));
}

function ask(client: number, event: string, value: unknown): Promise<object> {
  return new Promise((resolve, reject) => {
    report({ event, client, value, ask: questions.length });
    questions.push(({ result, failure }) => (failure === undefined ? resolve(result) : reject(new Error(failure))));
  });
}

function callOptions({ id, options }: Order): CacheableRequestOptions {
  return {
    signal: running.get(id)!.signal,
    timeout: (options.timeout ?? options.deadline) as number | undefined,
    resetTimeoutOnProgress: options.deadline === undefined,
    onprogress: options.progress ? (value) => report({ event: "onProgress", id, value }) : undefined,
  };
}

async function call(order: Order): Promise<unknown> {
  const { method, params } = order;
  const client = clients.get(order.client)!;
  const options = callOptions(order);
  switch (method) {
    case "callTool":
    case "complete":
    case "getPrompt":
    case "readResource":
    case "listTools":
    case "listPrompts":
    case "listResources":
    case "listResourceTemplates":
      return client[method]({ ...params, _meta: order.options.meta } as never, options);
    case "tools":
      return (await client.listTools(undefined, options)).tools;
    case "prompts":
      return (await client.listPrompts(undefined, options)).prompts;
    case "resources":
      return (await client.listResources(undefined, options)).resources;
    case "resourceTemplates":
      return (await client.listResourceTemplates(undefined, options)).resourceTemplates;
    case "ping":
      return void (await client.ping(options));
    case "getEra":
      return client.getProtocolEra();
    default:
      throw new Error(`this driver lacks ${method}`);
  }
}

async function perform(order: Order): Promise<unknown> {
  const { client } = order;
  switch (order.op) {
    case "connect":
      return void clients.set(client, await connect(order, (event, value) => ask(client, event, value)));
    case "call":
      return call(order);
    case "cancel":
      return running.get(order.target)?.abort();
    case "answer":
      return questions[order.ask]?.(order);
    case "close":
      return clients.get(client)!.close();
    default:
      throw new Error(`this driver lacks ${order.op}`);
  }
}

function describe(error: Error, { id, op }: Order): object {
  const { message } = error;
  if (running.get(id)!.signal.aborted) return { kind: "cancelled", message };
  if (error instanceof ProtocolError) return { kind: "rpc", message, code: error.code, data: error.data };
  const kind = error instanceof SdkError ? KINDS[error.code] : undefined;
  return { kind: kind ?? (op === "connect" ? "connect" : "driver"), message };
}

async function handle(order: Order): Promise<void> {
  const { id } = order;
  running.set(id, new AbortController());
  try {
    report({ id, result: (await perform(order)) ?? null });
  } catch (error) {
    report({ id, error: describe(error as Error, order) });
  } finally {
    running.delete(id);
  }
}

for await (const line of createInterface({ input: process.stdin })) void handle(JSON.parse(line));
await Promise.all([...clients.values()].map((client) => client.close()));
