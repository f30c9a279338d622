import { setMaxListeners } from "node:events";
import { type CallOptions, interruptible, startTimer, withInterrupts } from "./call.js";
import { Callbacks } from "./callbacks.js";
import { type Connection, Negotiation } from "./era.js";
import { causeOf, Lost } from "./errors.js";
import { decideRetry } from "./generated/decisions.js";
import * as messages from "./generated/messages.js";
import * as operations from "./generated/operations.js";
import { type Settings, wantsNotifications } from "./generated/options.js";
import type { LoggingLevel, Server } from "./generated/types.js";
import type { Link } from "./link.js";
import type { Operation, Params } from "./operation.js";
import { readResult } from "./result.js";
import { Rpc } from "./rpc.js";
import type { Receiver, Transport } from "./transport.js";

export type TransportFactory = (receiver: Receiver, callbacks: Callbacks) => Transport;

/** Keeps a connection to one endpoint, opens a new one when it is lost, and sends requests again when that is safe. */
export class Session {
  /** What the latest connection learned. It is set before a client is handed out. */
  server!: Server;
  private readonly callbacks: Callbacks;
  private readonly rpc: Rpc;
  private readonly closing = new AbortController();
  private link: Link | undefined;
  private opening: Promise<Link> | undefined;
  private closed: Promise<void> | undefined;
  private logLevel: LoggingLevel | undefined;

  constructor(
    readonly settings: Settings,
    createTransport: TransportFactory,
  ) {
    const callbacks = new Callbacks(settings);
    const forgetLink = (): void => (this.link = undefined);
    this.callbacks = callbacks;
    this.rpc = new Rpc(settings, callbacks, (receiver) => createTransport(receiver, callbacks), forgetLink);
    this.logLevel = settings.logLevel;
    setMaxListeners(0, this.closing.signal);
  }

  /** Opens a connection. Calls that need one at the same time share the work. */
  open(): Promise<Link> {
    if (this.closing.signal.aborted) return Promise.reject(messages.clientClosed());
    return (this.opening ??= this.connect().finally(() => (this.opening = undefined)));
  }

  invoke<Result>(operation: Operation<Result>, params: Params, options?: CallOptions): Promise<Result> {
    if (!options?.signal && options?.deadlineMs === undefined) return this.run(operation, params, options, undefined);
    return withInterrupts(operation.method, options, (interrupt) => this.run(operation, params, options, interrupt));
  }

  /** Whether the server announced the operation's capability, or gave no capabilities to judge by. */
  offers({ needs }: Operation<unknown>): boolean {
    const { capabilities } = this.server;
    return needs === undefined || capabilities === undefined || capabilities[needs] !== undefined;
  }

  async setLogLevel(level: LoggingLevel, options?: CallOptions): Promise<void> {
    const link = this.link ?? (await this.open());
    if (link.modern) link.setLogLevel(level);
    else await this.invoke(operations.setLevel, { level }, options);
    this.logLevel = level;
  }

  close(): Promise<void> {
    if (this.closed) return this.closed;
    const { link } = this;
    const error = messages.clientClosed();
    this.rpc.disconnect(error);
    this.closing.abort(error);
    return (this.closed = this.rpc.transport.close(link));
  }

  private async run<Result>(
    operation: Operation<Result>,
    params: Params,
    options: CallOptions | undefined,
    interrupt: AbortSignal | undefined,
  ): Promise<Result> {
    for (let attempt = 1; ; attempt += 1) {
      const link = this.link ?? (await interruptible(this.open(), interrupt));
      try {
        return readResult(operation, await this.send(link, operation, params, options, interrupt), this.callbacks);
      } catch (failure) {
        if (!(failure instanceof Lost)) throw failure;
        if (failure.loss === "sessionExpired" && this.link === link) this.link = undefined;
        await this.prepareRetry(operation, failure, attempt, interrupt);
      }
    }
  }

  private send(
    link: Link,
    operation: Operation<unknown>,
    params: Params,
    options?: CallOptions,
    interrupt?: AbortSignal,
  ): Promise<unknown> {
    const method = link.modern ? operation.modernMethod : operation.legacyMethod;
    if (method === undefined) throw messages.notInEra(operation.method, this.server.era);
    const name = operation.nameKey === undefined ? undefined : String(params[operation.nameKey]);
    const timeoutMs = options?.timeoutMs ?? this.settings[operation.timeout];
    const timeoutOption = options?.timeoutMs === undefined ? operation.timeout : "timeoutMs";
    if (!(timeoutMs > 0)) throw messages.badOption(timeoutOption);
    return this.rpc.request({ link, method, params, name, timeoutMs, timeoutOption, options, interrupt });
  }

  /** Returns when the request may be sent again, and throws if it may not. */
  private async prepareRetry(
    { method, repeatable }: Operation<unknown>,
    { loss, error, retryAfterMs }: Lost,
    attempt: number,
    interrupt: AbortSignal | undefined,
  ): Promise<void> {
    const { maxAttempts, maxRetryAfterMs, retryDelayMs } = this.settings;
    const canRetry = attempt < maxAttempts && (retryAfterMs ?? 0) <= maxRetryAfterMs;
    switch (decideRetry({ loss, repeatable, canRetry })) {
      case "failUnknown":
        throw messages.outcomeUnknown(method, error.message, error);
      case "report":
        throw error;
      case "resendNow":
        return;
      case "waitAndResend":
        return this.pause(retryAfterMs ?? retryDelayMs * 2 ** (attempt - 1), interrupt);
    }
  }

  private async pause(delayMs: number, interrupt: AbortSignal | undefined): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    const elapsed = new Promise<void>((resolve) => (timer = startTimer(resolve, delayMs)));
    try {
      await interruptible(interruptible(elapsed, interrupt), this.closing.signal);
    } finally {
      clearTimeout(timer);
    }
  }

  private async connect(): Promise<Link> {
    const negotiation = new Negotiation(this.rpc, this.settings, this.callbacks, this.closing.signal);
    const connection = await negotiation.connect(this.server?.era);
    this.server = connection.server;
    await this.restore(connection);
    this.closing.signal.throwIfAborted();
    return (this.link = connection.link);
  }

  /** Gives a new connection the state that the user asked for. */
  private async restore({ link }: Connection): Promise<void> {
    if (!link.modern && wantsNotifications(this.settings)) await this.rpc.transport.listen(link);
    if (this.logLevel === undefined) return;
    if (link.modern) return link.setLogLevel(this.logLevel);
    if (!this.offers(operations.setLevel)) return;
    try {
      await this.send(link, operations.setLevel, { level: this.logLevel }, undefined, this.closing.signal);
    } catch (failure) {
      if (failure instanceof Lost) throw failure.error;
      this.callbacks.warn(messages.logLevelRefused(causeOf(failure)));
    }
  }
}
