import { waitAtMost } from "./call.js";
import { errorOf, type Failure, Lost, type McpError } from "./errors.js";
import { Exchange, type Route } from "./exchange.js";
import type { EventPosition } from "./framing.js";
import * as constants from "./generated/constants.js";
import * as messages from "./generated/messages.js";
import { initialize } from "./generated/operations.js";
import { checkHeaders, displayUrl, encodeHeaderValue, type Headers, isHeaderValue } from "./headers.js";
import type { HttpRequest } from "./http-client.js";
import type { Link } from "./link.js";
import { Reply, type ReplySink } from "./reply.js";
import { RequestStream } from "./resume.js";
import type { Outgoing, Receiver, ReplyStream, Wire } from "./wire.js";

/**
 * Streamable HTTP: one POST for each message. After `fallBack` it is the HTTP+SSE transport of 2024-11-05,
 * where every message from the server comes on one stream, whose first event says where to post.
 */
export class HttpWire implements Wire {
  readonly isHttp = true;
  private readonly posting = new Set<Promise<void>>();
  private usesSse = false;
  private sse: { stream: ReplyStream; postUrl: URL } | undefined;
  private closed = false;

  constructor(
    private readonly route: Route,
    private readonly headers: Headers,
    private readonly receiver: Receiver,
  ) {}

  async open(): Promise<void> {
    if (this.closed) throw messages.clientClosed();
    if (this.usesSse && !this.sse) await this.openSse();
  }

  async fallBack(): Promise<boolean> {
    if (this.usesSse) return false;
    await this.openSse();
    return (this.usesSse = true);
  }

  request(id: number, message: Outgoing): ReplyStream | undefined {
    const { link, method = "" } = message;
    let request: HttpRequest;
    try {
      request = this.postRequest(message);
    } catch (error) {
      this.receiver.fail(id, error as McpError);
      return undefined;
    }
    const resume = (stream: RequestStream): ReplyStream => this.get(link, stream, method, message.headers);
    const stream = new RequestStream(id, link.modern, this.receiver, this.route.settings, resume);
    const reply = new Reply(method, stream, this.route.settings.maxMessageBytes);
    if (method === initialize.method) reply.opens = link;
    reply.isAnsweredElsewhere = this.usesSse;
    stream.exchange = new Exchange(this.route, request, reply);
    return stream;
  }

  async post(message: Outgoing): Promise<void> {
    const sent = this.sendAside(this.postRequest(message));
    this.posting.add(sent);
    await sent;
    this.posting.delete(sent);
  }

  async listen(
    link: Link,
    position: EventPosition,
    onEnd: (failure: Failure) => void,
  ): Promise<ReplyStream | undefined> {
    if (this.usesSse) return undefined;
    let stream!: ReplyStream;
    const started = new Promise<void>((start) => {
      const fail = (failure: Failure): void => start(onEnd(failure));
      stream = this.get(link, { ...this.sideSink(fail), position, onEvents: start }, "GET");
    });
    // What a server sends before the stream is open is lost, but some send no headers until their first event.
    await waitAtMost(started, constants.STREAM_DRAIN_MS);
    return stream;
  }

  async close(link: Link | undefined): Promise<void> {
    this.closed = true;
    const farewell = async (): Promise<void> => {
      await Promise.all(this.posting);
      if (link?.sessionId === undefined) return;
      await this.sendAside({ url: this.route.url, method: "DELETE", headers: this.linkHeaders(link), body: undefined });
    };
    // As for a child process, the last quarter of the time is for letting go.
    await waitAtMost(farewell(), this.route.settings.closeTimeoutMs * 0.75);
    await this.route.client.close();
  }

  private async openSse(): Promise<void> {
    const { url, settings } = this.route;
    let stream!: ReplyStream;
    const announced = new Promise<string>((onEndpoint, reject) => {
      const fail = (failure: Failure): void => {
        reject(errorOf(failure));
        if (this.sse?.stream !== stream) return;
        this.sse = undefined;
        this.receiver.disconnect(failure instanceof Lost ? new Lost("broken", failure.error) : failure);
      };
      stream = this.get(undefined, { ...this.sideSink(fail), onEndpoint }, "GET");
    });
    try {
      if (!(await waitAtMost(announced, settings.httpProbeTimeoutMs))) throw messages.noResponse(displayUrl(url));
      const address = await announced;
      const postUrl = URL.canParse(address, url.href) ? new URL(address, url) : undefined;
      if (postUrl?.origin !== url.origin) {
        throw messages.foreignRedirect(displayUrl(url), postUrl ? displayUrl(postUrl) : address);
      }
      this.sse = { stream, postUrl };
    } catch (error) {
      stream.drop();
      throw error;
    }
  }

  private get(link: Link | undefined, sink: ReplySink, method: string, own?: Headers): ReplyStream {
    const headers: Headers = { ...this.linkHeaders(link, own), accept: constants.EVENTS_MEDIA_TYPE };
    const { lastEventId } = sink.position;
    if (lastEventId !== "" && isHeaderValue(lastEventId)) headers[constants.LAST_EVENT_HEADER] = lastEventId;
    const reply = new Reply(method, sink, this.route.settings.maxMessageBytes);
    return new Exchange(this.route, { url: this.route.url, method: "GET", headers, body: undefined }, reply);
  }

  /** A sink for a reply that belongs to no request. */
  private sideSink(fail: (failure: Failure) => void): ReplySink {
    return {
      position: { lastEventId: "", retryMs: undefined },
      receive: (message, refusal) => refusal ?? this.receiver.receive(message),
      isWaiting: () => true,
      fail,
    };
  }

  /** Sends something whose reply does not matter. */
  private async sendAside(request: HttpRequest): Promise<void> {
    const { timeoutMs, maxMessageBytes } = this.route.settings;
    let exchange!: Exchange;
    const answered = new Promise<void>((onEvents) => {
      const sink = { ...this.sideSink(() => onEvents()), onEvents };
      exchange = new Exchange(this.route, request, new Reply(request.method, sink, maxMessageBytes));
    });
    await waitAtMost(answered, timeoutMs);
    exchange.release();
  }

  private linkHeaders(link: Link | undefined, own?: Headers): Headers {
    const { url, settings } = this.route;
    const headers = { ...this.headers };
    if (own) Object.assign(headers, checkHeaders(own, url, settings.allowInsecureCredentials));
    if (link?.version !== undefined) headers[constants.VERSION_HEADER] = link.version;
    if (link?.sessionId !== undefined) headers[constants.SESSION_HEADER] = link.sessionId;
    return headers;
  }

  private postRequest({ text, link, method, name, headers: own, mirrored }: Outgoing): HttpRequest {
    const headers = this.linkHeaders(link, own);
    headers.accept = constants.ACCEPTED_MEDIA_TYPES;
    headers["content-type"] = constants.JSON_MEDIA_TYPE;
    if (link.modern) {
      if (method !== undefined) headers[constants.METHOD_HEADER] = method;
      if (name !== undefined) headers[constants.NAME_HEADER] = encodeHeaderValue(name);
      if (mirrored) Object.assign(headers, mirrored);
    }
    return { url: this.sse?.postUrl ?? this.route.url, method: "POST", headers, body: text };
  }
}
