import { type CallOptions, withCall } from "./call.js";
import { type Endpoint, wireFor } from "./endpoint.js";
import * as messages from "./generated/messages.js";
import { Methods } from "./generated/methods.js";
import * as operations from "./generated/operations.js";
import { type ClientOptions, POSITIVE_OPTIONS, withDefaults } from "./generated/options.js";
import type * as types from "./generated/types.js";
import type { JsonValue } from "./json.js";
import { customOperation, type PagedOperation, type Params } from "./operation.js";
import { Runtime } from "./runtime.js";

/** A connection to one server, in whichever era it speaks. Any number of calls may be in flight. */
export class Client extends Methods implements AsyncDisposable {
  /** Reaches the server, finds out its era, and returns a client that is ready for calls. */
  static async connect(endpoint: Endpoint, options: ClientOptions = {}): Promise<Client> {
    const settings = withDefaults(options);
    const bad = POSITIVE_OPTIONS.find((name) => !(settings[name] > 0));
    if (bad) throw messages.badOption(bad);
    const runtime = new Runtime(settings, await wireFor(endpoint, settings));
    try {
      await runtime.session.connection();
      await runtime.subscriptions.start();
    } catch (error) {
      await runtime.session.close();
      throw error;
    }
    return new Client(runtime);
  }

  /** The era that the server turned out to speak. */
  getEra(): types.Era {
    return this.getServer().era;
  }

  /** The server's name, version, capabilities and instructions, as it gave them on connecting. */
  getServer(): types.Server {
    return this.runtime.session.server;
  }

  /** Asks a modern server to describe itself. Returns nothing for a legacy one. */
  async discover(options?: CallOptions): Promise<types.DiscoverResult | undefined> {
    return this.getEra() === "modern" ? this.runtime.invoke(operations.discover, {}, options) : undefined;
  }

  /** Fetches every list that the server offers. The others come back empty. */
  async inspectCatalog(options?: CallOptions): Promise<types.Catalog> {
    const lists = Object.entries<PagedOperation<{ nextCursor?: string }, unknown>>(operations.catalogLists);
    const fields = lists.map(async ([key, list]) => [key, await this.runtime.collect(list, options)]);
    return Object.fromEntries(await Promise.all(fields)) as types.Catalog;
  }

  /** Like `callTool`, but if the call becomes a task, this returns the task instead of waiting for it. */
  startTool(name: string, args?: object, options?: CallOptions): Promise<types.ToolStart> {
    const params = { name, arguments: args };
    return withCall(operations.callTool.method, options, (call) => this.runtime.tools.call(params, call, true));
  }

  /** The state of a task. Any client of the same server and user can ask, given the id. */
  getTask(taskId: string, options?: CallOptions): Promise<types.DetailedTask> {
    return withCall(operations.pollTask.method, options, (call) => this.runtime.tasks.get(taskId, call));
  }

  /** Waits for a task's result, and answers its requests for input. Cancelling the wait leaves the task running. */
  waitForTask(taskId: string, options?: CallOptions): Promise<types.CallToolResult> {
    return withCall(operations.pollTask.method, options, (call) => this.runtime.tasks.wait(taskId, undefined, call));
  }

  /** Has `onResourceUpdated` run when the resource changes. It returns once the server has agreed. */
  subscribe(uri: string, options?: Pick<CallOptions, "signal" | "deadlineMs">): Promise<void> {
    return withCall("subscribe", options, ({ interrupt }) => this.runtime.subscriptions.subscribe(uri, interrupt));
  }

  /** Undoes one `subscribe`. The subscription ends when each has been undone. */
  unsubscribe(uri: string, options?: Pick<CallOptions, "signal" | "deadlineMs">): Promise<void> {
    return withCall("unsubscribe", options, ({ interrupt }) => this.runtime.subscriptions.unsubscribe(uri, interrupt));
  }

  /** Replaces the `roots` option, and tells a legacy server. */
  setRoots(roots: types.Root[]): Promise<void> {
    return this.runtime.session.setRoots(roots);
  }

  /** Sets the lowest level of log entry that the server should send from now on. */
  setLogLevel(level: types.LoggingLevel, options?: CallOptions): Promise<void> {
    return withCall(operations.setLevel.method, options, (call) => this.runtime.session.setLogLevel(level, call));
  }

  /** Sends a method that the spec lacks, and returns its result as it came. It is never repeated if it may have run. */
  async request(method: string, params: object = {}, options?: CallOptions): Promise<JsonValue> {
    const operation = customOperation(method);
    const { _meta: meta, ...rest } = params as Params;
    const merged = meta ? { ...options, meta: { ...meta, ...options?.meta } } : options;
    return (await withCall(method, merged, (call) =>
      this.runtime.session.exchange(operation, rest, call),
    )) as JsonValue;
  }

  /** Fails the calls in flight, and ends the session or the child process. Calling it again does nothing. */
  close(): Promise<void> {
    return this.runtime.session.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
