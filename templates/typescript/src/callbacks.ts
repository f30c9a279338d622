import { causeOf } from "./errors.js";
import * as messages from "./generated/messages.js";
import type { Settings } from "./generated/options.js";

type Job = () => unknown;

/** Runs jobs one at a time, in order, and never inside the code that queues them. */
export class CallbackQueue {
  private jobs: Job[] = [];
  private dropped = 0;
  private running: Promise<void> | undefined;

  constructor(
    private readonly limit: number,
    private readonly onError: (error: unknown) => void,
    private readonly onDropped: (count: number) => void,
  ) {}

  push(job: Job): void {
    if (this.jobs.length < this.limit) this.jobs.push(job);
    else this.dropped += 1;
    this.running ??= Promise.resolve().then(() => this.run());
  }

  /** Settles when every job queued so far has run. */
  async idle(): Promise<void> {
    await this.running;
  }

  clear(): void {
    this.jobs = [];
  }

  private async run(): Promise<void> {
    for (let job = this.jobs.shift(); job; job = this.jobs.shift()) {
      try {
        await job();
      } catch (error) {
        this.onError(error);
      }
      if (this.jobs.length === 0 && this.dropped > 0) {
        const count = this.dropped;
        this.dropped = 0;
        this.onDropped(count);
      }
    }
    this.running = undefined;
  }
}

/** The callbacks of a client, which share one queue. */
export class Callbacks {
  private readonly queue: CallbackQueue;

  constructor(private readonly settings: Settings) {
    const onError = (error: unknown): void => this.warn(messages.callbackFailed(causeOf(error)));
    this.queue = this.newQueue(onError);
  }

  newQueue(onError: (error: unknown) => void): CallbackQueue {
    const onDropped = (count: number): void => this.warn(messages.callbacksDropped(count));
    return new CallbackQueue(this.settings.maxQueuedCallbacks, onError, onDropped);
  }

  push(job: Job): void {
    this.queue.push(job);
  }

  warn(text: string): void {
    const { onWarning = logWarning } = this.settings;
    this.queue.push(async () => {
      try {
        await onWarning(text);
      } catch (error) {
        // Reporting this to the same callback would loop.
        logWarning(messages.callbackFailed(causeOf(error)));
      }
    });
  }
}

function logWarning(text: string): void {
  console.warn(`mcp: ${text}`);
}
