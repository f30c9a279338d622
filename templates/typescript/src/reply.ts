/** Reads HTTP replies as MCP messages or as failures. */
import { causeOf, type ErrorDetails, type Failure, Lost } from "./errors.js";
import type { ReplyHead, ReplyReader } from "./exchange.js";
import { EventParser, type EventPosition, Pending, withoutByteOrderMark } from "./framing.js";
import * as constants from "./generated/constants.js";
import {
  classifyHttpStatus,
  decideHttpReply,
  type HttpReplyAction,
  type HttpReplyMedia,
} from "./generated/decisions.js";
import * as messages from "./generated/messages.js";
import { displayUrl, redact } from "./headers.js";
import { isObject, parseJson, tryParseJson } from "./json.js";
import type { Link } from "./link.js";

/** Where a reply delivers. */
export interface ReplySink {
  position: EventPosition;
  /** `refusal` is set for a JSON-RPC error that came with a failing status. */
  receive(message: unknown, refusal?: ErrorDetails): void;
  /** Whether the end of the reply would be a failure. */
  isWaiting(): boolean;
  fail(failure: Failure): void;
  /** Runs when the reply turns out to be an event stream. */
  onEvents?(): void;
  /** Gets the address in an HTTP+SSE server's first event. */
  onEndpoint?(address: string): void;
}

export class Reply implements ReplyReader {
  /** The link that gets the reply's session id. */
  opens: Link | undefined;
  /** On the HTTP+SSE transport, a good status is all that a reply has to bring. */
  isAnsweredElsewhere = false;
  private reply!: ReplyHead;
  private action!: HttpReplyAction;
  private events: EventParser | undefined;
  private readonly body = new Pending();

  constructor(
    private readonly method: string,
    private readonly sink: ReplySink,
    private readonly limit: number,
  ) {}

  head(head: ReplyHead): void {
    const { sink } = this;
    this.reply = head;
    this.action = actionFor(head);
    if (this.opens) this.opens.sessionId = header(head, constants.SESSION_HEADER);
    if (this.action !== "readEvents") return;
    const onOther = (type: string, data: string): unknown =>
      type === constants.ENDPOINT_EVENT && sink.onEndpoint?.(data);
    this.events = new EventParser(this.limit, (data) => sink.receive(tryParseJson(data)), sink.position, onOther);
    sink.onEvents?.();
  }

  data(chunk: Uint8Array): boolean {
    if (!this.events) this.body.add(chunk);
    const fits = this.events ? this.events.feed(chunk) : this.body.size <= this.limit;
    if (!fits) this.fail(messages.messageTooLarge(this.limit));
    return fits;
  }

  end(): void {
    const { status, url, sent } = this.reply;
    if (this.isAnsweredElsewhere && ["ok", "empty"].includes(classifyHttpStatus(status))) return;
    const text = withoutByteOrderMark(this.body.take());
    if (this.action !== "readJson" && this.action !== "readEvents") return this.endRefused(text);
    try {
      if (text !== "") this.sink.receive(parseJson(text));
    } catch (error) {
      return this.fail(messages.malformed(this.method, redact(causeOf(error), sent), this.details(redact(text, sent))));
    }
    if (this.sink.isWaiting()) this.fail(new Lost("broken", messages.noResponse(displayUrl(url))));
  }

  fail(failure: Failure): void {
    if (this.sink.isWaiting()) this.sink.fail(failure);
  }

  private endRefused(rawText: string): void {
    const text = redact(rawText, this.reply.sent);
    const details = this.details(text);
    if (this.action === "rpcErrorOrBroken" || this.action === "rpcErrorOrStatus") {
      const message = tryParseJson(text);
      // Frameworks send bodies such as {"error": "not found"}, which are no JSON-RPC errors.
      const isRpcError = isObject(message) && isObject(message.error) && typeof message.error.code === "number";
      if (isRpcError && message.jsonrpc !== undefined) this.sink.receive(message, details);
    }
    this.fail(this.refusal(details));
  }

  private refusal(details: ErrorDetails): Failure {
    const { status } = this.reply;
    const url = displayUrl(this.reply.url);
    const statusError = messages.httpStatus(url, status, details.body!, details);
    switch (this.action) {
      case "failMediaType":
        return messages.wrongMediaType(url, header(this.reply, "content-type") ?? messages.noMediaType(), details);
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
