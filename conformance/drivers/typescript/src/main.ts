/** The TypeScript driver. docs/conformance.md describes what it reads and writes. */
import { createInterface } from "node:readline";
import {
  type CallOptions,
  Client,
  type Command,
  expandTemplate,
  type JsonObject,
  McpError,
  parseJson,
  stringifyJson,
} from "sextet";
import { callMethod, OPTION_KEYS, roundTrip } from "./dispatch.js";

interface Order {
  id: number;
  op: string;
  client: number;
  target: number;
  endpoint: { url?: string } & Command;
  callbacks: string[];
  method: string;
  params: JsonObject;
  options: JsonObject;
  type: string;
  value: unknown;
  template: string;
  variables: Record<string, string | string[]>;
}

const clients = new Map<number, Client>();
const running = new Map<number, AbortController>();

function report(line: object): void {
  process.stdout.write(`${stringifyJson(line)}\n`);
}

async function connect({ client, endpoint, options, callbacks }: Order): Promise<void> {
  const settings = Object.entries(options).map(([name, value]) => [OPTION_KEYS[name], value]);
  const handlers = callbacks.map((event) => [event, (value: unknown) => report({ event, client, value })]);
  clients.set(client, await Client.connect(endpoint.url ?? endpoint, Object.fromEntries([...settings, ...handlers])));
}

function callOptions({ id, options }: Order): CallOptions {
  const controller = new AbortController();
  running.set(id, controller);
  return {
    signal: controller.signal,
    timeoutMs: options.timeout as number | undefined,
    deadlineMs: options.deadline as number | undefined,
    meta: options.meta as JsonObject | undefined,
    headers: options.headers as Record<string, string> | undefined,
    onProgress: options.progress ? (value) => report({ event: "onProgress", id, value }) : undefined,
  };
}

function call(order: Order): unknown {
  const client = clients.get(order.client)!;
  const options = callOptions(order);
  switch (order.method) {
    case "getEra":
      return client.getEra();
    case "getServer":
      return client.getServer();
    case "discover":
      return client.discover(options);
    case "inspectCatalog":
      return client.inspectCatalog(options);
    case "setLogLevel":
      return client.setLogLevel(order.params.level as string, options);
    default:
      return callMethod(client, order.method, order.params, options);
  }
}

function perform(order: Order): unknown {
  switch (order.op) {
    case "connect":
      return connect(order);
    case "call":
      return call(order);
    case "cancel":
      return running.get(order.target)?.abort();
    case "close":
      return clients.get(order.client)!.close();
    case "roundTrip":
      return roundTrip(order.type, order.value);
    case "expandTemplate":
      return expandTemplate(order.template, order.variables);
    default:
      throw new Error(`unknown op ${order.op}`);
  }
}

async function handle(order: Order): Promise<void> {
  const { id } = order;
  try {
    report({ id, result: (await perform(order)) ?? null });
  } catch (error) {
    const details = error instanceof McpError ? { ...error } : { kind: "driver" };
    report({ id, error: { ...details, message: (error as Error).message } });
  } finally {
    running.delete(id);
  }
}

for await (const line of createInterface({ input: process.stdin })) void handle(parseJson(line) as unknown as Order);
await Promise.all([...clients.values()].map((client) => client.close()));
