import { type CallOptions, interruptible, startTimer } from "./call.js";
import type { CallbackQueue, Callbacks } from "./callbacks.js";
import { causeOf, type ErrorDetails, type Failure } from "./errors.js";
import { NOTIFICATIONS, RpcCode } from "./generated/constants.js";
import { decideCancel, decideInbound, decideServerRequest } from "./generated/decisions.js";
import { readProgress, readRpcError } from "./generated/decoders.js";
import * as messages from "./generated/messages.js";
import { ping } from "./generated/operations.js";
import { bindNotification, type Settings } from "./generated/options.js";
import { isObject, type JsonObject, stringifyJson } from "./json.js";
import type { Link } from "./link.js";
import type { Params } from "./operation.js";
import { isSet } from "./read.js";
import type { Receiver, ReplyStream, Transport } from "./transport.js";

/** One sending of one request. */
export interface Attempt {
  link: Link;
  method: string;
  params: Params;
  name?: string;
  timeoutMs: number;
  /** The option to name if the timeout passes. */
  timeoutOption: string;
  options?: CallOptions;
  interrupt?: AbortSignal;
  /** Set for the two requests that open a connection. */
  handshake?: "probe" | "initialize";
}

interface Waiter {
  attempt: Attempt;
  resolve(result: unknown): void;
  reject(failure: unknown): void;
  timer: NodeJS.Timeout;
  stream: ReplyStream | undefined;
  progress: CallbackQueue | undefined;
  onInterrupt: (() => void) | undefined;
}

/** JSON-RPC over one transport: pairs responses with requests, and routes everything else. */
export class Rpc implements Receiver {
  readonly transport: Transport;
  private readonly waiters = new Map<number, Waiter>();
  private lastId = 0;
  private probeId: number | undefined;
  /** The link of the latest request, on which the server's own requests are answered. */
  private link: Link | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly callbacks: Callbacks,
    createTransport: (receiver: Receiver) => Transport,
    private readonly onDisconnect: () => void,
  ) {
    this.transport = createTransport(this);
  }

  /** Resolves with the raw result. Rejects with an McpError, or with `Lost` if no response came. */
  request(attempt: Attempt): Promise<unknown> {
    const { link, method, name, options, interrupt } = attempt;
    const id = ++this.lastId;
    const progress = options?.onProgress && this.callbacks.newQueue((error) => this.failProgress(id, waiter, error));
    let waiter: Waiter;
    return new Promise((resolve, reject) => {
      interrupt?.throwIfAborted();
      const text = link.request(id, method, attempt.params, progress !== undefined, options?.meta);
      const timer = startTimer(() => this.timeOut(id, attempt), attempt.timeoutMs);
      waiter = { attempt, resolve, reject, timer, progress, stream: undefined, onInterrupt: undefined };
      if (interrupt) {
        waiter.onInterrupt = () => this.abandon(id, interrupt.reason);
        interrupt.addEventListener("abort", waiter.onInterrupt);
      }
      this.waiters.set(id, waiter);
      this.link = link;
      if (attempt.handshake === "probe") this.probeId = id;
      waiter.stream = this.transport.request(id, { text, link, method, name, headers: options?.headers });
    });
  }

  notify(link: Link, method: string, params?: Params): Promise<void> {
    return this.transport.post({ text: stringifyJson({ jsonrpc: "2.0", method, params }), link, method });
  }

  receive(message: unknown, owner = this.probeId, details?: ErrorDetails): void {
    if (!Array.isArray(message)) return this.route(message, owner, details);
    for (const item of message) this.route(item, owner, details);
  }

  fail(id: number, failure: () => Failure): void {
    this.remove(id)?.reject(failure());
  }

  disconnect(failure: Failure): void {
    this.onDisconnect();
    for (const id of this.waiters.keys()) this.fail(id, () => failure);
  }

  private route(message: unknown, owner: number | undefined, details: ErrorDetails | undefined): void {
    if (!isObject(message)) return;
    const { id, method } = message;
    const action = decideInbound({
      hasMethod: typeof method === "string",
      hasId: isSet(id),
      isPending: this.waiters.has(id as number),
      isError: isSet(message.error),
      hasOwner: owner !== undefined,
    });
    switch (action) {
      case "response":
        return this.settle(id as number, message, details);
      case "errorForOwner":
        return this.settle(owner!, message, details);
      case "notification":
        return this.onNotification(method as string, message.params ?? {});
      case "request":
        return this.onRequest(id, method as string);
      case "ignore":
        return;
    }
  }

  private settle(id: number, response: JsonObject, details: ErrorDetails | undefined): void {
    const waiter = this.remove(id);
    if (!waiter) return;
    waiter.stream?.release();
    const finish = (): void => {
      if (isSet(response.error)) waiter.reject(rpcError(waiter.attempt.method, response.error, details));
      else waiter.resolve(response.result);
    };
    if (waiter.progress) interruptible(waiter.progress.idle(), waiter.attempt.interrupt).then(finish, waiter.reject);
    else finish();
  }

  private onNotification(method: string, params: unknown): void {
    try {
      if (method === NOTIFICATIONS.progress) return this.onProgress(params);
      const job = bindNotification(this.settings, method, params);
      if (job) this.callbacks.push(job);
    } catch (error) {
      this.callbacks.warn(messages.notificationIgnored(method, causeOf(error)));
    }
  }

  private onProgress(params: unknown): void {
    const report = readProgress(params, "params");
    const waiter = this.waiters.get(report.progressToken as number);
    waiter?.timer.refresh();
    waiter?.progress?.push(() => waiter.attempt.options!.onProgress!(report));
  }

  private onRequest(id: unknown, method: string): void {
    const { link } = this;
    // While the probe is out, the server may still turn out to be legacy.
    const modern = link === undefined || (link.modern && this.probeId === undefined);
    const action = decideServerRequest({ modern, isPing: method === ping.method });
    if (action === "ignore") return;
    const error = { code: RpcCode.methodNotFound, message: messages.noHandler(method) };
    const outcome = action === "pong" ? { result: {} } : { error };
    void this.transport.post({ text: stringifyJson({ jsonrpc: "2.0", id, ...outcome }), link: link! });
  }

  private timeOut(id: number, { method, timeoutMs, timeoutOption }: Attempt): void {
    this.abandon(id, messages.idleTimeout(method, timeoutMs, timeoutOption));
  }

  private failProgress(id: number, waiter: Waiter, error: unknown): void {
    this.abandon(id, error);
    // The response may have come already, and be waiting for the callback.
    waiter.progress?.clear();
    waiter.reject(error);
  }

  /** Fails a request that is still out, and tells the server. */
  private abandon(id: number, error: unknown): void {
    const waiter = this.remove(id);
    if (!waiter) return;
    const { link, handshake } = waiter.attempt;
    const action = decideCancel({
      modern: link.modern,
      http: this.transport.isHttp,
      handshake: handshake !== undefined,
    });
    if (action === "notifyAndDropStream") void this.notify(link, NOTIFICATIONS.cancelled, { requestId: id });
    waiter.stream?.drop();
    waiter.progress?.clear();
    waiter.reject(error);
  }

  private remove(id: number): Waiter | undefined {
    const waiter = this.waiters.get(id);
    if (!waiter) return undefined;
    this.waiters.delete(id);
    clearTimeout(waiter.timer);
    if (waiter.onInterrupt) waiter.attempt.interrupt!.removeEventListener("abort", waiter.onInterrupt);
    if (this.probeId === id) this.probeId = undefined;
    return waiter;
  }
}

function rpcError(method: string, value: unknown, details: ErrorDetails | undefined): Error {
  try {
    const { code, message, data } = readRpcError(value, "error");
    return messages.rpcFailed(method, code, message, { ...details, code, data });
  } catch (error) {
    return messages.malformed(method, causeOf(error), details);
  }
}
