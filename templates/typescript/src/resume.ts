import { startTimer, type Timer } from "./call.js";
import { type ErrorDetails, errorOf, type Failure, Lost, type McpError } from "./errors.js";
import type { EventPosition } from "./framing.js";
import { decideResume } from "./generated/decisions.js";
import type { Settings } from "./generated/options.js";
import type { ReplySink } from "./reply.js";
import type { Receiver, ReplyStream } from "./wire.js";

/** The reply to one request, which on a legacy connection may span several HTTP exchanges. */
export class RequestStream implements ReplySink, ReplyStream {
  readonly position: EventPosition = { lastEventId: "", retryMs: undefined };
  exchange: ReplyStream | undefined;
  private resumedFrom: string | undefined;
  private attempts = 0;
  private timer: Timer | undefined;

  constructor(
    private readonly id: number,
    private readonly modern: boolean,
    private readonly receiver: Receiver,
    private readonly settings: Settings,
    private readonly reopen: (stream: RequestStream) => ReplyStream,
  ) {}

  receive(message: unknown, details?: ErrorDetails): void {
    // The refusal of a GET says nothing about the request.
    if (!details || this.resumedFrom === undefined) this.receiver.receive(message, this.id, details);
  }

  isWaiting(): boolean {
    return this.receiver.isWaiting(this.id);
  }

  fail(failure: Failure): void {
    const { lastEventId, retryMs = this.settings.retryDelayMs } = this.position;
    const isResumed = this.resumedFrom !== undefined;
    if (!(failure instanceof Lost) && (!isResumed || failure.kind === "limit"))
      return this.receiver.fail(this.id, failure);

    this.attempts = lastEventId === this.resumedFrom ? this.attempts + 1 : 0;
    const attemptsLeft = this.attempts < this.settings.maxAttempts && failure instanceof Lost;
    if (decideResume({ modern: this.modern, hasEventId: lastEventId !== "", attemptsLeft }) === "resume") {
      this.resumedFrom = lastEventId;
      this.timer = startTimer(() => (this.exchange = this.reopen(this)), retryMs);
    } else {
      // Once a stream has begun the request may have run, whatever became of the attempts to resume it.
      this.receiver.fail(this.id, isResumed ? new Lost("broken", errorOf(failure) as McpError) : failure);
    }
  }

  drop(): void {
    clearTimeout(this.timer);
    this.exchange?.drop();
  }

  release(): void {
    clearTimeout(this.timer);
    this.exchange?.release();
  }
}
