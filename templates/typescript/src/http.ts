import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { Pool } from "undici";
import { waitAtMost } from "./call.js";
import { causeOf, type McpError } from "./errors.js";
import { Exchange, type Route } from "./exchange.js";
import * as constants from "./generated/constants.js";
import * as messages from "./generated/messages.js";
import { initialize } from "./generated/operations.js";
import type { Settings } from "./generated/options.js";
import { checkHeaders, encodeHeaderValue, type Headers, parseEndpoint } from "./headers.js";
import type { Link } from "./link.js";
import { Reply, SideReply } from "./reply.js";
import type { Outgoing, Receiver, ReplyStream, Transport } from "./transport.js";

/** Streamable HTTP: one POST for each message, over pooled connections. */
export class HttpTransport implements Transport {
  readonly isHttp = true;
  private readonly route: Route;
  private readonly headers: Headers;
  private readonly posting = new Set<Promise<void>>();
  private listener: Exchange | undefined;

  constructor(
    endpoint: string | URL,
    private readonly settings: Settings,
    private readonly receiver: Receiver,
  ) {
    const url = parseEndpoint(endpoint);
    this.headers = checkHeaders(settings.headers ?? {}, url, settings.allowInsecureCredentials);
    const pool = new Pool(url.origin, {
      // The client's own timers know about progress, and undici's do not.
      headersTimeout: 0,
      bodyTimeout: 0,
      keepAliveTimeout: constants.IDLE_CONNECTION_MS,
      connect: settings.caFile === undefined ? undefined : { ca: readCertificates(settings.caFile) },
    });
    this.route = { pool, url, path: url.pathname + url.search };
  }

  async open(): Promise<void> {}

  request(id: number, message: Outgoing): ReplyStream | undefined {
    let headers: Headers;
    try {
      headers = this.postHeaders(message);
    } catch (error) {
      this.receiver.fail(id, () => error as McpError);
      return undefined;
    }
    const opens = message.method === initialize.method ? message.link : undefined;
    const reply = new Reply(id, message.method!, opens, this.receiver, this.settings);
    return new Exchange(this.route, "POST", headers, message.text, reply, this.settings);
  }

  async post(message: Outgoing): Promise<void> {
    const sent = this.sendAside("POST", this.postHeaders(message), message.text);
    this.posting.add(sent);
    await sent;
    this.posting.delete(sent);
  }

  async listen(link: Link): Promise<void> {
    this.listener?.drop();
    const reply = new SideReply(this.receiver, this.settings);
    const headers = { ...this.linkHeaders(link), accept: constants.EVENTS_MEDIA_TYPE };
    this.listener = new Exchange(this.route, "GET", headers, undefined, reply, this.settings);
    // What a server logs before the stream is open is lost, but some send no headers until their first event.
    await waitAtMost(reply.started, constants.STREAM_DRAIN_MS);
  }

  async close(link: Link | undefined): Promise<void> {
    this.listener?.drop();
    const farewell = async (): Promise<void> => {
      await Promise.all(this.posting);
      if (link?.sessionId !== undefined) await this.sendAside("DELETE", this.linkHeaders(link), undefined);
    };
    // As for a child process, the last quarter of the time is for letting go.
    await waitAtMost(farewell(), this.settings.closeTimeoutMs * 0.75);
    await this.route.pool.destroy();
  }

  /** Sends something whose reply does not matter. */
  private async sendAside(method: "POST" | "DELETE", headers: Headers, body: string | undefined): Promise<void> {
    const reply = new SideReply(this.receiver, this.settings);
    const exchange = new Exchange(this.route, method, headers, body, reply, this.settings);
    await waitAtMost(reply.started, this.settings.timeoutMs);
    exchange.release();
  }

  private linkHeaders({ version, sessionId }: Link): Headers {
    const headers = { ...this.headers };
    if (version !== undefined) headers[constants.VERSION_HEADER] = version;
    if (sessionId !== undefined) headers[constants.SESSION_HEADER] = sessionId;
    return headers;
  }

  private postHeaders({ link, method, name, headers: own }: Outgoing): Headers {
    const headers = this.linkHeaders(link);
    if (own) Object.assign(headers, checkHeaders(own, this.route.url, this.settings.allowInsecureCredentials));
    headers.accept = constants.ACCEPTED_MEDIA_TYPES;
    headers["content-type"] = constants.JSON_MEDIA_TYPE;
    if (link.modern && method !== undefined) headers[constants.METHOD_HEADER] = method;
    if (link.modern && name !== undefined) headers[constants.NAME_HEADER] = encodeHeaderValue(name);
    return headers;
  }
}

function readCertificates(path: string): string {
  try {
    const pem = readFileSync(path, "utf8");
    // Node would take any text here, and fail later with a message about the server.
    void new X509Certificate(pem);
    return pem;
  } catch (error) {
    throw messages.badCaFile(path, causeOf(error));
  }
}
