import { type Call, interruptible, startTimer, type Timer } from "./call.js";
import type { Callbacks } from "./callbacks.js";
import { causeOf, type ErrorDetails, type Failure, Lost, type McpError } from "./errors.js";
import { NOTIFICATIONS, SERVER_REQUESTS, SUBSCRIPTION_ID_KEY } from "./generated/constants.js";
import { decideCancel, decideInbound, decideServerRequest } from "./generated/decisions.js";
import * as decoders from "./generated/decoders.js";
import * as messages from "./generated/messages.js";
import { bindNotification, type Settings } from "./generated/options.js";
import { redact } from "./headers.js";
import type { Inbound } from "./inbound.js";
import { isObject, type JsonObject, stringifyJson, tryParseJson } from "./json.js";
import type { Link } from "./link.js";
import type { Params } from "./operation.js";
import { isSet } from "./read.js";
import type { Attempt, Waiter } from "./waiter.js";
import type { Outgoing, Receiver, Wire, WireFactory } from "./wire.js";

export interface RpcEvents {
  onNotification(method: string, params: unknown): void;
  onDisconnected(failure: Failure): void;
}

/** JSON-RPC over one wire: pairs responses with requests, and routes everything else. */
export class Rpc implements Receiver {
  readonly wire: Wire;
  private readonly waiters = new Map<number, Waiter>();
  private lastId = 0;
  private probeId: number | undefined;
  /** The link of the latest request, on which the server's own requests are answered. */
  private link: Link | undefined;
  private closed: McpError | undefined;
  /** One timer serves all requests, which costs far less than one each. */
  private timer: Timer | undefined;
  private timerDue = Infinity;

  constructor(
    private readonly settings: Settings,
    private readonly callbacks: Callbacks,
    private readonly inbound: Inbound,
    createWire: WireFactory,
    private readonly events: RpcEvents,
  ) {
    this.wire = createWire(this, callbacks);
  }

  /** Resolves with the raw result. Rejects with an McpError, or with `Lost` if no response came. */
  request(attempt: Attempt): Promise<unknown> {
    const { options, interrupt } = attempt.call;
    const id = ++this.lastId;
    return new Promise((resolve, reject) => {
      if (this.closed) throw this.closed;
      interrupt?.throwIfAborted();
      const message = outgoing(id, attempt);
      const progress = options.onProgress && this.callbacks.newQueue((error) => this.failProgress(id, waiter, error));
      const waiter: Waiter = {
        attempt,
        resolve,
        reject,
        progress,
        expires: 0,
        stream: undefined,
        onInterrupt: undefined,
      };
      if (interrupt) {
        waiter.onInterrupt = () => this.abandon(id, interrupt.reason);
        interrupt.addEventListener("abort", waiter.onInterrupt);
      }
      this.waiters.set(id, waiter);
      this.restartTimeout(waiter);
      this.link = attempt.link;
      if (attempt.handshake === "probe") this.probeId = id;
      waiter.stream = this.wire.request(id, message);
    });
  }

  /** Sends a request whose response is ignored. */
  post(attempt: Attempt): void {
    void this.wire.post(outgoing(++this.lastId, attempt));
  }

  notify(link: Link, method: string, params?: Params, headers?: Record<string, string>): Promise<void> {
    return this.wire.post({ text: stringifyJson({ jsonrpc: "2.0", method, params }), link, method, headers });
  }

  receive(message: unknown, owner = this.probeId, details?: ErrorDetails): void {
    if (!Array.isArray(message)) return this.route(message, owner, details);
    for (const item of message) this.route(item, owner, details);
  }

  isWaiting(id: number): boolean {
    return this.waiters.has(id);
  }

  fail(id: number, failure: Failure): void {
    const waiter = this.remove(id);
    waiter?.stream?.drop();
    waiter?.reject(failure);
  }

  disconnect(failure: Failure): void {
    this.failAll(failure);
    this.events.onDisconnected(failure);
  }

  /** Fails every request, now and from now on. */
  close(error: McpError): void {
    this.closed = error;
    this.failAll(error);
  }

  private failAll(failure: Failure): void {
    this.inbound.cancelAll();
    for (const id of this.waiters.keys()) this.fail(id, failure);
    this.setTimer(Infinity);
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
        return this.onNotification(method as string, message.params ?? {}, owner);
      case "request":
        return void this.onRequest(id, method as string, message.params ?? {}, owner);
      case "ignore":
        return;
    }
  }

  private settle(id: number, response: JsonObject, details: ErrorDetails | undefined): void {
    const waiter = this.remove(id);
    if (!waiter) return;
    waiter.stream?.release();
    const finish = (): void => {
      if (isSet(response.error)) waiter.reject(this.rpcError(waiter.attempt, response.error, details));
      else waiter.resolve(response.result);
    };
    if (waiter.progress)
      interruptible(waiter.progress.idle(), waiter.attempt.call.interrupt).then(finish, waiter.reject);
    else finish();
  }

  /** Servers quote the credential that they refuse. If no JSON is left without it, the text is the message. */
  withoutSecrets(error: unknown, call: Call): { message: string } & ErrorDetails {
    const text = redact(redact(stringifyJson(error), this.settings.headers), call.options.headers);
    return (tryParseJson(text) ?? { message: text }) as { message: string };
  }

  private rpcError({ method, call }: Attempt, value: unknown, details: ErrorDetails | undefined): McpError {
    try {
      const { code, message, data } = decoders.readRpcError(this.withoutSecrets(value, call), "error");
      return messages.rpcFailed(method, code, message, { ...details, code, data });
    } catch (error) {
      return messages.malformed(method, causeOf(error), details);
    }
  }

  private onNotification(method: string, params: unknown, owner: number | undefined): void {
    try {
      if (method === NOTIFICATIONS.progress) return this.onProgress(params);
      if (method === NOTIFICATIONS.subscriptionsAcknowledged) return this.onAcknowledged(params, owner);
      if (method === NOTIFICATIONS.cancelled) return this.onCancelled(params);
      this.events.onNotification(method, params);
      const job = bindNotification(this.settings, method, params);
      if (job) this.callbacks.push(job);
    } catch (error) {
      this.callbacks.warn(messages.notificationIgnored(method, causeOf(error)));
    }
  }

  private onProgress(params: unknown): void {
    const report = decoders.readProgress(params, "params");
    const waiter = this.waiters.get(report.progressToken as number);
    if (!waiter?.progress) return;
    this.restartTimeout(waiter);
    waiter.progress.push(() => waiter.attempt.call.options.onProgress!(report));
  }

  private onAcknowledged(params: unknown, owner: number | undefined): void {
    const { notifications, _meta } = decoders.readSubscriptionsAcknowledgedNotificationParams(params, "params");
    const waiter = this.waiters.get((_meta?.[SUBSCRIPTION_ID_KEY] ?? owner) as number);
    if (!waiter?.attempt.onAcknowledged || waiter.expires === Infinity) return;
    waiter.expires = Infinity;
    waiter.attempt.onAcknowledged(notifications);
  }

  /** A modern server cancels only listen requests, and a legacy one only its own. */
  private onCancelled(params: unknown): void {
    const { requestId } = decoders.readCancelledNotificationParams(params, "params");
    const isListen = this.waiters.get(requestId as number)?.attempt.onAcknowledged !== undefined;
    if (isListen) return this.fail(requestId as number, new Lost("broken", messages.listenerEnded()));
    this.inbound.cancel(requestId);
  }

  private async onRequest(id: unknown, method: string, params: unknown, owner: number | undefined): Promise<void> {
    const { link } = this;
    // While the probe is out, the server may still turn out to be legacy.
    const modern = link === undefined || (link.modern && this.probeId === undefined);
    switch (decideServerRequest({ modern, isPing: method === SERVER_REQUESTS.ping })) {
      case "ignore":
        return;
      case "pong":
        return this.wire.post({ text: stringifyJson({ jsonrpc: "2.0", id, result: {} }), link: link! });
      case "answer": {
        const text = await this.inbound.respond(id, method, params, owner);
        this.resumeTimeouts();
        if (text !== undefined) await this.wire.post({ text, link: link! });
      }
    }
  }

  private restartTimeout(waiter: Waiter): void {
    waiter.expires = performance.now() + waiter.attempt.timeoutMs;
    if (waiter.expires < this.timerDue) this.setTimer(waiter.expires);
  }

  /** Nothing says which call a legacy server's question belongs to, so all timeouts rest while a handler runs. */
  private resumeTimeouts(): void {
    for (const waiter of this.waiters.values()) if (waiter.expires !== Infinity) this.restartTimeout(waiter);
  }

  private setTimer(due: number): void {
    clearTimeout(this.timer);
    this.timerDue = due;
    this.timer = due === Infinity ? undefined : startTimer(() => this.expire(), due - performance.now());
    // An idle client must not keep the process alive, and a request that is out has its socket or pipe.
    this.timer?.unref?.();
  }

  private expire(): void {
    this.setTimer(Infinity);
    if (this.inbound.isBusy) return;
    const now = performance.now();
    let next = Infinity;
    for (const [id, { attempt, expires }] of this.waiters) {
      if (expires > now) next = Math.min(next, expires);
      else this.abandon(id, messages.idleTimeout(attempt.method, attempt.timeoutMs, attempt.timeoutOption));
    }
    this.setTimer(Math.min(next, this.timerDue));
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
    const { link, handshake, call } = waiter.attempt;
    const action = decideCancel({ modern: link.modern, http: this.wire.isHttp, handshake: handshake !== undefined });
    if (action === "notifyAndDropStream") {
      void this.notify(link, NOTIFICATIONS.cancelled, { requestId: id }, call.options.headers);
    }
    this.inbound.cancelOwnedBy(id);
    waiter.stream?.drop();
    waiter.progress?.clear();
    waiter.reject(error);
  }

  private remove(id: number): Waiter | undefined {
    const waiter = this.waiters.get(id);
    if (!waiter) return undefined;
    this.waiters.delete(id);
    if (waiter.onInterrupt) waiter.attempt.call.interrupt!.removeEventListener("abort", waiter.onInterrupt);
    if (this.probeId === id) this.probeId = undefined;
    return waiter;
  }
}

function outgoing(id: number, { link, method, params, name, call: { options, mirrored } }: Attempt): Outgoing {
  const text = link.request(id, method, params, options.onProgress !== undefined, options.meta);
  return { text, link, method, name, headers: options.headers, mirrored };
}
