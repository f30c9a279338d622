import { type Call, type CallOptions, withCall } from "./call.js";
import { Cache } from "./cache.js";
import { McpError } from "./errors.js";
import { NOTIFICATIONS, RpcCode } from "./generated/constants.js";
import * as operations from "./generated/operations.js";
import type { Settings } from "./generated/options.js";
import type { ListToolsResult } from "./generated/types.js";
import type { Operation, PagedOperation, Params } from "./operation.js";
import { paginate } from "./paging.js";
import { at } from "./read.js";
import { readResult } from "./result.js";
import { converse } from "./rounds.js";
import { Session } from "./session.js";
import { Subscriptions } from "./subscriptions.js";
import { Tasks } from "./tasks.js";
import { ToolIndex } from "./tool-index.js";
import { Tools } from "./tools.js";
import type { WireFactory } from "./wire.js";

/** Puts the parts of a client together, and sends each call and each notice to those that it concerns. */
export class Runtime {
  readonly session: Session;
  readonly tasks: Tasks;
  readonly tools: Tools;
  readonly subscriptions: Subscriptions;
  private readonly cache: Cache;
  private readonly index: ToolIndex;

  constructor(
    readonly settings: Settings,
    createWire: WireFactory,
  ) {
    this.session = new Session(settings, createWire, {
      onNotification: (method, params) => this.onNotification(method, params),
      onConnected: () => this.subscriptions.onConnected(),
      onDisconnected: (error) => {
        this.forgetAll();
        this.subscriptions.onDisconnected(error);
      },
    });
    this.cache = new Cache(settings.maxCacheBytes);
    this.tasks = new Tasks(this.session);
    this.index = new ToolIndex(this.session, (options) => this.collect(operations.listTools, options));
    this.tools = new Tools(this.session, this.index, this.tasks, () => this.forget(NOTIFICATIONS.toolsChanged));
    const listResources = () => this.collect(operations.listResources, {});
    this.subscriptions = new Subscriptions(this.session, listResources, () => this.forgetAll());
  }

  invoke<Result>(operation: Operation<Result>, params: Params, options: CallOptions | undefined): Promise<Result> {
    return withCall(operation.method, options, (call) => {
      switch (operation as Operation<unknown>) {
        case operations.callTool:
          return this.tools.call(params, call, false).then(({ result }) => result as Result);
        case operations.listTools:
          return this.index.learn(call, () => this.fetch(operations.listTools, params, call)) as Promise<
            Result & ListToolsResult
          >;
        default:
          return this.fetch(operation, params, call);
      }
    });
  }

  /** A whole list. It is empty if the server does not have it. */
  async collect<Item>(
    list: PagedOperation<{ nextCursor?: string }, Item>,
    options: CallOptions | undefined,
  ): Promise<Item[]> {
    const items: Item[] = [];
    if (!this.session.offers(list)) return items;
    try {
      for await (const item of paginate(this, list, {}, options)) items.push(item);
    } catch (error) {
      // Many servers announce resources and have no method for templates.
      const isAbsent = items.length === 0 && error instanceof McpError && error.code === RpcCode.methodNotFound;
      if (!isAbsent) throw error;
    }
    return items;
  }

  private async fetch<Result>(operation: Operation<Result>, params: Params, call: Call): Promise<Result> {
    const { session, settings } = this;
    const load = () => converse(session, operation, params, call);
    const { cache } = operation;
    const isCached = cache && (cache.option === undefined || settings[cache.option]);
    const read = (raw: unknown): Result => readResult(operation, raw, session.callbacks);
    return isCached ? this.cache.fetch(operation, params, call.options, load, read) : read((await load()).raw);
  }

  private onNotification(method: string, params: unknown): void {
    this.forget(method);
    if (method === NOTIFICATIONS.resourcesChanged) this.subscriptions.onResourcesChanged();
    if (method === NOTIFICATIONS.taskChanged || method === NOTIFICATIONS.legacyTaskChanged) {
      this.tasks.onChanged(at(params, ["taskId"]));
    }
  }

  /** Drops what a notification of this method puts out of date. */
  private forget(method: string): void {
    if (operations.CHANGE_NOTICES.includes(method)) this.cache.clear(({ cache }) => cache!.clearedBy.includes(method));
    if (method === NOTIFICATIONS.toolsChanged) this.index.clear();
  }

  private forgetAll(): void {
    this.cache.clear(() => true);
    this.index.clear();
  }
}
