/** Reads HTTP replies as MCP messages or as failures. */
import { causeOf, type ErrorDetails, type Failure, Lost } from "./errors.js";
import type { ReplyHead, ReplyReader } from "./exchange.js";
import { EventParser, Pending, withoutByteOrderMark } from "./framing.js";
import * as constants from "./generated/constants.js";
import {
  classifyHttpStatus,
  decideHttpReply,
  type HttpReplyAction,
  type HttpReplyMedia,
} from "./generated/decisions.js";
import * as messages from "./generated/messages.js";
import type { Settings } from "./generated/options.js";
import { displayUrl, redact } from "./headers.js";
import { isObject, parseJson, tryParseJson } from "./json.js";
import type { Link } from "./link.js";
import type { Receiver } from "./transport.js";

/** The reply to a request. */
export class Reply implements ReplyReader {
  private reply!: ReplyHead;
  private action!: HttpReplyAction;
  private events: EventParser | undefined;
  private readonly body = new Pending();

  constructor(
    private readonly id: number,
    private readonly method: string,
    /** The link that gets the reply's session id. */
    private readonly opens: Link | undefined,
    private readonly receiver: Receiver,
    private readonly settings: Settings,
  ) {}

  head(head: ReplyHead): void {
    this.reply = head;
    this.action = actionFor(head);
    if (this.opens) this.opens.sessionId = header(head, constants.SESSION_HEADER);
    if (this.action === "readEvents") {
      const deliver = (data: string): void => this.receiver.receive(tryParseJson(data), this.id);
      this.events = new EventParser(this.settings.maxMessageBytes, deliver);
    }
  }

  data(chunk: Buffer): boolean {
    const { maxMessageBytes } = this.settings;
    if (!this.events) this.body.add(chunk);
    const fits = this.events ? this.events.feed(chunk) : this.body.size <= maxMessageBytes;
    if (!fits) this.fail(() => messages.messageTooLarge(maxMessageBytes));
    return fits;
  }

  end(): void {
    const text = withoutByteOrderMark(this.body.take());
    if (this.action !== "readJson" && this.action !== "readEvents") return this.endRefused(text);
    try {
      if (text !== "") this.receiver.receive(parseJson(text), this.id);
    } catch (error) {
      const details = this.details(redact(text, this.reply.sent));
      this.fail(() => messages.malformed(this.method, redact(causeOf(error), this.reply.sent), details));
    }
    this.fail(() => new Lost("broken", messages.noResponse(displayUrl(this.reply.url))));
  }

  fail(failure: () => Failure): void {
    this.receiver.fail(this.id, failure);
  }

  private endRefused(rawText: string): void {
    const text = redact(rawText, this.reply.sent);
    const details = this.details(text);
    if (this.action === "rpcErrorOrBroken" || this.action === "rpcErrorOrStatus") {
      const message = tryParseJson(text);
      // Frameworks send bodies such as {"error": "not found"}, which are no JSON-RPC errors.
      const isRpcError = isObject(message) && isObject(message.error) && typeof message.error.code === "number";
      if (isRpcError && message.jsonrpc !== undefined) this.receiver.receive(message, this.id, details);
    }
    this.fail(() => this.refusal(details));
  }

  private refusal(details: ErrorDetails): Failure {
    const { status } = this.reply;
    const url = displayUrl(this.reply.url);
    const statusError = messages.httpStatus(url, status, details.body!, details);
    switch (this.action) {
      case "failMediaType":
        return messages.wrongMediaType(url, header(this.reply, "content-type") ?? "no media type", details);
      case "failAuth":
        return messages.unauthorized(url, status, details);
      case "loseBroken":
        return new Lost("broken", messages.noResponse(url, details));
      case "loseSession":
        return new Lost("sessionExpired", statusError);
      case "loseThrottled":
        return new Lost("throttled", statusError, retryAfterMs(header(this.reply, "retry-after")));
      case "rpcErrorOrBroken":
        return new Lost("broken", statusError);
      default:
        return statusError;
    }
  }

  private details(text: string): ErrorDetails {
    const { status, headers, sent } = this.reply;
    const shown = Object.keys(headers).filter((name) => !constants.CREDENTIAL_HEADERS.includes(name));
    return {
      status,
      headers: Object.fromEntries(shown.map((name) => [name, redact([headers[name]].flat().join(", "), sent)])),
      body: text.slice(0, constants.ERROR_BODY_BYTES),
    };
  }
}

/** The reply to anything else. No call depends on it, so only messages on an event stream count. */
export class SideReply implements ReplyReader {
  /** Settles once the head has come, or cannot come. */
  readonly started: Promise<void>;
  private start!: () => void;
  private events: EventParser | undefined;

  constructor(
    private readonly receiver: Receiver,
    private readonly settings: Settings,
  ) {
    this.started = new Promise((resolve) => (this.start = resolve));
  }

  head(head: ReplyHead): void {
    this.start();
    if (actionFor(head) === "readEvents") {
      this.events = new EventParser(this.settings.maxMessageBytes, (data) => this.receiver.receive(tryParseJson(data)));
    }
  }

  data(chunk: Buffer): boolean {
    return this.events?.feed(chunk) ?? true;
  }

  end(): void {}

  fail(): void {
    this.start();
  }
}

function header({ headers }: ReplyHead, name: string): string | undefined {
  const value = headers[name];
  return Array.isArray(value) ? value[0] : value;
}

function actionFor(head: ReplyHead): HttpReplyAction {
  const media = mediaOf(header(head, "content-type") ?? "");
  return decideHttpReply({
    status: classifyHttpStatus(head.status),
    media,
    inSession: constants.SESSION_HEADER in head.sent,
  });
}

function mediaOf(contentType: string): HttpReplyMedia {
  const mediaType = contentType.split(";", 1)[0]!.trim().toLowerCase();
  if (mediaType === constants.JSON_MEDIA_TYPE) return "json";
  return mediaType === constants.EVENTS_MEDIA_TYPE ? "events" : "other";
}

/** Retry-After is a number of seconds or a date. */
function retryAfterMs(value = ""): number | undefined {
  const delayMs = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(delayMs) ? undefined : Math.max(delayMs, 0);
}
