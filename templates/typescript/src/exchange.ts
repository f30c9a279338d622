import { startTimer, type Timer } from "./call.js";
import { causeOf, type Failure, Lost } from "./errors.js";
import { STREAM_DRAIN_MS } from "./generated/constants.js";
import { classifyHttpStatus, decideRedirect } from "./generated/decisions.js";
import * as messages from "./generated/messages.js";
import type { Settings } from "./generated/options.js";
import { displayUrl, type Headers } from "./headers.js";
import type { HttpClient, HttpHandler, HttpRequest, ReplyHeaders } from "./http-client.js";
import type { ReplyStream } from "./wire.js";

export interface Route {
  client: HttpClient;
  url: URL;
  settings: Settings;
}

export interface ReplyHead {
  url: URL;
  status: number;
  headers: ReplyHeaders;
  /** The headers of the request. */
  sent: Headers;
}

/** Reads one HTTP reply. */
export interface ReplyReader {
  head(head: ReplyHead): void;
  /** Returns whether the rest is wanted. */
  data(chunk: Uint8Array): boolean;
  end(): void;
  fail(failure: Failure): void;
}

/** One HTTP request and its redirects. */
export class Exchange implements HttpHandler, ReplyStream {
  private abort: (() => void) | undefined;
  private location: string | undefined;
  private hops = 0;
  private done = false;
  private drainTimer: Timer | undefined;

  constructor(
    private readonly route: Route,
    private request: HttpRequest,
    private readonly reader: ReplyReader,
  ) {
    this.abort = route.client.send(request, this);
  }

  drop(): void {
    if (this.finish()) this.abort?.();
  }

  release(): void {
    if (!this.done) this.drainTimer ??= startTimer(() => this.drop(), STREAM_DRAIN_MS);
  }

  onHead(status: number, headers: ReplyHeaders): void {
    const { location } = headers;
    if (typeof location === "string" && classifyHttpStatus(status) === "redirect") this.location = location;
    else if (!this.done) this.reader.head({ url: this.request.url, status, headers, sent: this.request.headers });
  }

  onData(chunk: Uint8Array): void {
    if (this.location === undefined && !this.done && !this.reader.data(chunk)) this.drop();
  }

  onEnd(): void {
    if (this.location !== undefined && !this.done) this.redirect(this.location);
    else if (this.finish()) this.reader.end();
  }

  onError(error: unknown, mayHaveBeenSent: boolean): void {
    const url = displayUrl(this.request.url);
    if (mayHaveBeenSent) this.fail(new Lost("broken", messages.connectionBroke(url, causeOf(error))));
    else this.fail(new Lost("unsent", messages.unreachable(url, causeOf(error))));
  }

  private redirect(location: string): void {
    const from = this.request.url;
    const { maxRedirects } = this.route.settings;
    const url = URL.canParse(location, from.href) ? new URL(location, from) : undefined;
    switch (decideRedirect({ sameOrigin: url?.origin === from.origin, hopsLeft: this.hops < maxRedirects })) {
      case "failOrigin":
        return this.fail(messages.foreignRedirect(displayUrl(from), url ? displayUrl(url) : location));
      case "failLimit":
        return this.fail(messages.tooManyRedirects(displayUrl(from), maxRedirects));
      case "follow":
        this.hops += 1;
        this.location = undefined;
        this.request = { ...this.request, url: url! };
        this.abort = this.route.client.send(this.request, this);
    }
  }

  private fail(failure: Failure): void {
    if (this.finish()) this.reader.fail(failure);
  }

  /** Returns whether the exchange was still going. */
  private finish(): boolean {
    if (this.done) return false;
    this.done = true;
    clearTimeout(this.drainTimer);
    return true;
  }
}
