import { platform } from "#platform";
import { type Call, interruptible, PLAIN_CALL, startTimer, type Timer, whileWanted } from "./call.js";
import { Callbacks } from "./callbacks.js";
import { Negotiation } from "./era.js";
import { causeOf, errorOf, type Failure, Lost, type McpError } from "./errors.js";
import type { EventPosition } from "./framing.js";
import { NOTIFICATIONS } from "./generated/constants.js";
import { decideRetry } from "./generated/decisions.js";
import * as messages from "./generated/messages.js";
import * as operations from "./generated/operations.js";
import type { Settings } from "./generated/options.js";
import type { LoggingLevel, Root, Server, SubscriptionFilter } from "./generated/types.js";
import { Inbound } from "./inbound.js";
import { Input } from "./input.js";
import type { Link } from "./link.js";
import type { Operation, Params } from "./operation.js";
import { actionFor, readResult } from "./result.js";
import { Rpc } from "./rpc.js";
import type { Attempt } from "./waiter.js";
import type { ReplyStream, WireFactory } from "./wire.js";

export interface SessionEvents {
  /** Runs before the user's callback for the notification is queued. */
  onNotification(method: string, params: unknown): void;
  onConnected(): void;
  onDisconnected(error: McpError): void;
}

/** Keeps a connection to one endpoint, opens a new one when it is lost, and sends requests again when that is safe. */
export class Session {
  /** What the latest connection learned. It is set before a client is handed out. */
  server!: Server;
  readonly callbacks: Callbacks;
  readonly input: Input;
  /** Aborts when the client closes. */
  readonly closing: AbortSignal;
  private readonly closer = new AbortController();
  readonly rpc: Rpc;
  private link: Link | undefined;
  private opening: Promise<Link> | undefined;
  private closed: Promise<void> | undefined;
  private logLevel: LoggingLevel | undefined;

  constructor(
    readonly settings: Settings,
    createWire: WireFactory,
    private readonly events: SessionEvents,
  ) {
    this.callbacks = new Callbacks(settings);
    this.input = new Input(settings);
    this.closing = this.closer.signal;
    platform.allowManyListeners(this.closing);
    this.logLevel = settings.logLevel;
    this.rpc = new Rpc(settings, this.callbacks, new Inbound(this.input, this.callbacks), createWire, {
      onNotification: events.onNotification,
      onDisconnected: (failure) => this.forget(this.link, errorOf(failure) as McpError),
    });
  }

  /** Whether requests carry headers that mirror their body. */
  get mirrorsHeaders(): boolean {
    return this.rpc.wire.isHttp && this.server.era === "modern";
  }

  /** The current link, or a new one. Calls that need one at the same time share the work. */
  async connection(): Promise<Link> {
    this.closing.throwIfAborted();
    return this.link ?? (this.opening ??= this.connect().finally(() => (this.opening = undefined)));
  }

  /** Gives up a link that the server no longer knows. */
  forget(link: Link | undefined, error = messages.listenerEnded()): void {
    if (!link || this.link !== link) return;
    this.link = undefined;
    this.events.onDisconnected(error);
  }

  /** Whether the server announced the operation's capability, or gave no capabilities to judge by. */
  offers({ needs }: Operation<unknown>): boolean {
    const { capabilities } = this.server;
    return needs === undefined || capabilities === undefined || capabilities[needs] !== undefined;
  }

  /** A request that has no rounds and no cache. */
  async invoke<Result>(operation: Operation<Result>, params: Params, call: Call): Promise<Result> {
    const raw = await this.exchange(operation, params, call);
    actionFor(operation, raw);
    return readResult(operation, raw, this.callbacks);
  }

  /** Returns the raw result. It sends the request as often as the retry table says. */
  async exchange(operation: Operation<unknown>, params: Params, call: Call): Promise<unknown> {
    for (let attempt = 1; ; attempt += 1) {
      const link = this.link ?? (await interruptible(this.connection(), call.interrupt));
      try {
        return await this.rpc.request(this.attempt(link, operation, params, call));
      } catch (failure) {
        if (!(failure instanceof Lost)) throw failure;
        this.noteLoss(link, failure);
        await this.prepareRetry(operation, failure, attempt, call);
      }
    }
  }

  /** Sends once, on this link. It throws a `Failure`. */
  async send(link: Link, operation: Operation<unknown>, params: Params, call: Call): Promise<unknown> {
    try {
      return await this.rpc.request(this.attempt(link, operation, params, call));
    } catch (failure) {
      this.noteLoss(link, failure);
      throw failure;
    }
  }

  /** Sends a request whose outcome nobody waits for. Closing lets it go out first. */
  sendAndForget(operation: Operation<unknown>, params: Params, call: Call): void {
    if (this.link) this.rpc.post(this.attempt(this.link, operation, params, call));
  }

  /** Holds a modern listen request open, until it ends or the call is interrupted. It throws a `Failure`. */
  async listen(
    filter: SubscriptionFilter,
    call: Call,
    onAcknowledged: (granted: SubscriptionFilter) => void,
  ): Promise<void> {
    const link = this.link ?? (await interruptible(this.connection(), call.interrupt));
    await this.rpc.request({
      ...this.attempt(link, operations.listen, { notifications: filter }, call),
      onAcknowledged,
    });
  }

  /** Opens a legacy session's stream for messages that belong to no request, if the wire needs one. */
  async openSideStream(
    link: Link,
    position: EventPosition,
    onEnd: (failure: Failure) => void,
  ): Promise<ReplyStream | undefined> {
    return this.rpc.wire.listen?.(link, position, onEnd);
  }

  /** Waits, but not past `wake`. It throws if the call is interrupted or the client closes. */
  pause(delayMs: number, interrupt: AbortSignal | undefined, wake?: AbortSignal): Promise<void> {
    return whileWanted([interrupt, this.closing], async (signal) => {
      let timer: Timer | undefined;
      const elapsed = new Promise<void>((resolve) => {
        if (delayMs === 0 || wake?.aborted) return resolve();
        timer = startTimer(resolve, delayMs);
        wake?.addEventListener("abort", () => resolve());
      });
      await interruptible(elapsed, signal).finally(() => clearTimeout(timer));
    });
  }

  async setLogLevel(level: LoggingLevel, call: Call): Promise<void> {
    const link = await interruptible(this.connection(), call.interrupt);
    if (link.modern) link.setLogLevel(level);
    else await this.invoke(operations.setLevel, { level }, call);
    this.logLevel = level;
  }

  async setRoots(roots: Root[]): Promise<void> {
    this.closing.throwIfAborted();
    this.input.setRoots(roots);
    // A modern server asks each time, and so does a new session.
    if (this.link && !this.link.modern) await this.rpc.notify(this.link, NOTIFICATIONS.rootsChanged);
  }

  close(): Promise<void> {
    if (this.closed) return this.closed;
    const { link } = this;
    const error = messages.clientClosed();
    this.rpc.close(error);
    this.closer.abort(error);
    this.forget(link, error);
    return (this.closed = this.rpc.wire.close(link));
  }

  private attempt(link: Link, operation: Operation<unknown>, params: Params, call: Call): Attempt {
    const method = link.modern ? operation.modernMethod : operation.legacyMethod;
    if (method === undefined) throw messages.notInEra(operation.method, this.server.era);
    const name = operation.nameKey === undefined ? undefined : String(params[operation.nameKey]);
    const timeoutMs = call.options.timeoutMs ?? this.settings[operation.timeout];
    const timeoutOption = call.options.timeoutMs === undefined ? operation.timeout : "timeoutMs";
    if (!(timeoutMs > 0)) throw messages.badOption(timeoutOption);
    return { link, method, params, name, timeoutMs, timeoutOption, call };
  }

  private noteLoss(link: Link, failure: unknown): void {
    if (failure instanceof Lost && failure.loss === "sessionExpired") this.forget(link, failure.error);
  }

  /** Returns when the request may be sent again, and throws if it may not. */
  private async prepareRetry(operation: Operation<unknown>, lost: Lost, attempt: number, call: Call): Promise<void> {
    const { loss, error, retryAfterMs } = lost;
    const { maxAttempts, maxRetryAfterMs, retryDelayMs } = this.settings;
    const canRetry = attempt < maxAttempts && (retryAfterMs ?? 0) <= maxRetryAfterMs;
    switch (decideRetry({ loss, repeatable: call.repeatable ?? operation.repeatable, canRetry })) {
      case "failUnknown":
        throw messages.outcomeUnknown(operation.method, error.message, error);
      case "report":
        throw error;
      case "resendNow":
        return;
      case "waitAndResend":
        return this.pause(retryAfterMs ?? retryDelayMs * 2 ** (attempt - 1), call.interrupt);
    }
  }

  private async connect(): Promise<Link> {
    const negotiation = new Negotiation(this.rpc, this.settings, this.input);
    const { link, server } = await negotiation.connect(this.server?.era);
    this.server = server;
    await this.restoreLogLevel(link);
    this.closing.throwIfAborted();
    this.link = link;
    this.events.onConnected();
    return link;
  }

  private async restoreLogLevel(link: Link): Promise<void> {
    if (this.logLevel === undefined) return;
    if (link.modern) return link.setLogLevel(this.logLevel);
    if (!this.offers(operations.setLevel)) return;
    try {
      await this.send(link, operations.setLevel, { level: this.logLevel }, PLAIN_CALL);
    } catch (failure) {
      if (failure instanceof Lost) throw failure.error;
      this.closing.throwIfAborted();
      this.callbacks.warn(messages.logLevelRefused(causeOf(failure)));
    }
  }
}
