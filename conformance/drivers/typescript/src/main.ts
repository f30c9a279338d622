/** The TypeScript driver. docs/conformance.md describes what it reads and writes. */
import { createInterface } from "node:readline";
import {
  type CallOptions,
  type ChannelSink,
  Client,
  type ClientOptions,
  type Fetch,
  type Handler,
  type Root,
  type Transport,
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
  endpoint: { url?: string; tunnel?: true; ownClient?: true } & Command;
  callbacks: string[];
  handlers: string[];
  ask: number;
  result: unknown;
  failure?: string;
  text: string;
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
const questions = new Map<number, (answer: Order) => void>();
const tunnels = new Map<number, ChannelSink>();
let lastAsk = 0;

function report(line: object): void {
  process.stdout.write(`${stringifyJson(line)}\n`);
}

function handler(client: number, event: string): Handler<unknown, unknown> {
  return (value, { signal }) =>
    new Promise((resolve, reject) => {
      const ask = ++lastAsk;
      const abandon = (): void => report({ event: "onAbandoned", client, value: event });
      signal.addEventListener("abort", abandon);
      questions.set(ask, ({ result, failure }) => {
        signal.removeEventListener("abort", abandon);
        if (failure === undefined) resolve(result);
        else reject(new Error(failure));
      });
      report({ event, client, value, ask });
    });
}

function tunnel(client: number): Transport {
  return {
    open(sink) {
      tunnels.set(client, sink);
      report({ event: "tunnelOpen", client });
      return { send: (value) => report({ event: "tunnelSend", client, value }), close: () => tunnels.delete(client) };
    },
  };
}

const markedFetch: Fetch = (url, init) => fetch(url, { ...init, headers: { ...init.headers, "x-own-client": "yes" } });

async function connect({ client, endpoint, options, callbacks, handlers }: Order): Promise<void> {
  const settings: ClientOptions = Object.fromEntries([
    ...Object.entries(options).map(([name, value]) => [OPTION_KEYS[name] ?? name, value]),
    ...callbacks.map((event) => [event, (value: unknown) => report({ event, client, value })]),
    ...handlers.map((event) => [event, handler(client, event)]),
  ]);
  const { prefix } = (options.resourceSubscriptions ?? {}) as { prefix?: string };
  if (prefix !== undefined) settings.resourceSubscriptions = ({ uri }) => uri.startsWith(prefix);
  if (endpoint.ownClient) settings.httpClient = markedFetch;
  clients.set(client, await Client.connect(endpoint.tunnel ? tunnel(client) : (endpoint.url ?? endpoint), settings));
}

function callOptions({ id, options }: Order): CallOptions {
  const controller = new AbortController();
  running.set(id, controller);
  return {
    signal: controller.signal,
    timeoutMs: options.timeout as number | undefined,
    deadlineMs: options.deadline as number | undefined,
    refresh: options.refresh === true,
    meta: options.meta as JsonObject | undefined,
    headers: options.headers as Record<string, string> | undefined,
    onProgress: options.progress ? (value) => report({ event: "onProgress", id, value }) : undefined,
  };
}

function call(order: Order): unknown {
  const client = clients.get(order.client)!;
  const options = callOptions(order);
  const params = order.params as Record<string, string>;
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
      return client.setLogLevel(params.level!, options);
    case "setRoots":
      return client.setRoots(order.params.roots as unknown as Root[]);
    case "startTool":
      return client.startTool(params.name!, order.params.arguments as object, options);
    case "getTask":
    case "waitForTask":
      return client[order.method](params.taskId!, options);
    case "subscribe":
    case "unsubscribe":
      return client[order.method](params.uri!, options);
    case "request":
      return client.request(params.method!, order.params.params as object, options);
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
    case "answer":
      return questions.get(order.ask)?.(order);
    case "deliver":
      return tunnels.get(order.client)?.message(order.text);
    case "hangUp":
      return tunnels.get(order.client)?.closed("the runner hung up");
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
