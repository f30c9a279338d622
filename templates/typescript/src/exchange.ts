import type { Dispatcher } from "undici";
import { causeOf, type Failure, Lost } from "./errors.js";
import { STREAM_DRAIN_MS } from "./generated/constants.js";
import { classifyHttpStatus, decideRedirect } from "./generated/decisions.js";
import * as messages from "./generated/messages.js";
import type { Settings } from "./generated/options.js";
import { displayUrl, type Headers } from "./headers.js";
import type { ReplyStream } from "./transport.js";

export interface Route {
  pool: Dispatcher;
  url: URL;
  path: string;
}

export interface ReplyHead {
  url: URL;
  status: number;
  headers: Record<string, string | string[] | undefined>;
  /** The headers of the request. */
  sent: Headers;
}

/** Reads one HTTP reply. */
export interface ReplyReader {
  head(head: ReplyHead): void;
  /** Returns whether the rest is wanted. */
  data(chunk: Buffer): boolean;
  end(): void;
  fail(failure: () => Failure): void;
}

const DROPPED = new Error("The reply is no longer wanted");

/** One HTTP request and its redirects. */
export class Exchange implements Dispatcher.DispatchHandler, ReplyStream {
  private controller: Dispatcher.DispatchController | undefined;
  private location: string | undefined;
  private hops = 0;
  private done = false;
  private drainTimer: NodeJS.Timeout | undefined;

  constructor(
    private route: Route,
    private readonly method: "GET" | "POST" | "DELETE",
    private readonly headers: Headers,
    private readonly body: string | undefined,
    private readonly reader: ReplyReader,
    private readonly settings: Settings,
  ) {
    this.dispatch();
  }

  drop(): void {
    if (this.finish()) this.controller?.abort(DROPPED);
  }

  release(): void {
    if (!this.done) this.drainTimer ??= setTimeout(() => this.drop(), STREAM_DRAIN_MS).unref();
  }

  /** Undici calls this once it has a connection, just before it writes. */
  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.controller = controller;
    if (this.done) controller.abort(DROPPED);
  }

  onResponseStart(_: unknown, status: number, headers: ReplyHead["headers"]): void {
    if (status < 200) return;
    const { location } = headers;
    if (typeof location === "string" && classifyHttpStatus(status) === "redirect") this.location = location;
    else this.reader.head({ url: this.route.url, status, headers, sent: this.headers });
  }

  onResponseData(_: unknown, chunk: Buffer): void {
    if (this.location === undefined && !this.done && !this.reader.data(chunk)) this.drop();
  }

  onResponseEnd(): void {
    if (this.location !== undefined && !this.done) this.redirect(this.location);
    else if (this.finish()) this.reader.end();
  }

  onResponseError(_: unknown, error: Error): void {
    const url = displayUrl(this.route.url);
    if (!this.controller) this.fail(new Lost("unsent", messages.unreachable(url, causeOf(error))));
    else this.fail(new Lost("broken", messages.connectionBroke(url, causeOf(error))));
  }

  private dispatch(): void {
    const { method, headers, body } = this;
    this.controller = undefined;
    this.location = undefined;
    this.route.pool.dispatch({ path: this.route.path, method, headers, body }, this);
  }

  private redirect(location: string): void {
    const { pool, url: from } = this.route;
    const { maxRedirects } = this.settings;
    const url = URL.canParse(location, from.href) ? new URL(location, from) : undefined;
    switch (decideRedirect({ sameOrigin: url?.origin === from.origin, hopsLeft: this.hops < maxRedirects })) {
      case "failOrigin":
        return this.fail(messages.foreignRedirect(displayUrl(from), url ? displayUrl(url) : location));
      case "failLimit":
        return this.fail(messages.tooManyRedirects(displayUrl(from), maxRedirects));
      case "follow":
        this.hops += 1;
        this.route = { pool, url: url!, path: url!.pathname + url!.search };
        return this.dispatch();
    }
  }

  private fail(failure: Failure): void {
    if (this.finish()) this.reader.fail(() => failure);
  }

  /** Returns whether the exchange was still going. */
  private finish(): boolean {
    if (this.done) return false;
    this.done = true;
    clearTimeout(this.drainTimer);
    return true;
  }
}
