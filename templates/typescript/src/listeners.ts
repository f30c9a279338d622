/** How each era keeps one connection's subscriptions in step with a filter. */
import { PLAIN_CALL } from "./call.js";
import { type Failure, Lost, McpError } from "./errors.js";
import type { EventPosition } from "./framing.js";
import type { ListenerEnd } from "./generated/decisions.js";
import * as messages from "./generated/messages.js";
import * as operations from "./generated/operations.js";
import type { SubscriptionFilter } from "./generated/types.js";
import type { Link } from "./link.js";
import type { Session } from "./session.js";
import type { ReplyStream } from "./wire.js";

/** Why the server would not report on each URI or list. */
export type Refusals = Map<string, McpError>;
export type OnEnd = (end: ListenerEnd, error: McpError, retryMs?: number) => void;

export interface Listener {
  readonly link: Link;
  /** Returns when the server has confirmed the filter. It throws a `Failure` if the whole of it fails. */
  update(filter: SubscriptionFilter): Promise<Refusals>;
  close(): void;
}

export function endOf(failure: Failure): ListenerEnd {
  if (failure instanceof Lost) return "lost";
  return failure.kind === "timeout" ? "unreachable" : "refused";
}

export function isEmpty(filter: SubscriptionFilter): boolean {
  return Object.values(filter).every((wanted) => !wanted);
}

/** One listen request, which a changed filter replaces. */
export class ModernListener implements Listener {
  private open: { key: string; stream: AbortController; refusals: Refusals } | undefined;

  constructor(
    readonly link: Link,
    private readonly session: Session,
    private readonly onEnd: OnEnd,
  ) {}

  async update(filter: SubscriptionFilter): Promise<Refusals> {
    const key = JSON.stringify(filter);
    if (isEmpty(filter)) this.close();
    else if (this.open?.key !== key) await this.replace(key, filter);
    return this.open?.refusals ?? new Map();
  }

  close(): void {
    const { open } = this;
    this.open = undefined;
    open?.stream.abort(messages.listenerEnded());
  }

  private replace(key: string, filter: SubscriptionFilter): Promise<void> {
    const stream = new AbortController();
    return new Promise((resolve, reject) => {
      // The old stream goes only now, so that no change falls between the two.
      const onAcknowledged = (granted: SubscriptionFilter): void => {
        this.close();
        this.open = { key, stream, refusals: notGranted(filter, granted) };
        resolve();
      };
      const onEnd = (end: ListenerEnd, failure: Failure): void => {
        reject(failure);
        if (this.open?.stream !== stream) return;
        this.open = undefined;
        this.onEnd(end, failure instanceof Lost ? failure.error : failure);
      };
      this.session.listen(filter, { ...PLAIN_CALL, interrupt: stream.signal }, onAcknowledged).then(
        () => onEnd("ended", new Lost("broken", messages.listenerEnded())),
        (failure: Failure) => onEnd(endOf(failure), failure),
      );
    });
  }
}

function notGranted(
  { resourceSubscriptions: uris = [], ...lists }: SubscriptionFilter,
  granted: SubscriptionFilter,
): Refusals {
  const grantedUris = new Set(granted.resourceSubscriptions);
  const missing = [
    ...Object.entries(lists).flatMap(([name, wanted]) =>
      wanted && !granted[name as keyof typeof lists] ? [name] : [],
    ),
    ...uris.filter((uri) => !grantedUris.has(uri)),
  ];
  return new Map(missing.map((subject) => [subject, messages.notWatched(subject)]));
}

/** One subscribe request for each URI, and on HTTP the session's GET stream. */
export class LegacyListener implements Listener {
  private readonly subscribed = new Set<string>();
  private readonly position: EventPosition = { lastEventId: "", retryMs: undefined };
  private stream: ReplyStream | undefined;
  private streaming = false;
  /** Why the GET stream ended, until the next attempt. */
  private streamFailure: Failure | undefined;

  constructor(
    readonly link: Link,
    private readonly session: Session,
    private readonly onEnd: OnEnd,
  ) {}

  async update(filter: SubscriptionFilter): Promise<Refusals> {
    const refusals: Refusals = new Map();
    const wanted = new Set(filter.resourceSubscriptions);
    const refused = await this.openStream();
    if (refused && !isEmpty(filter)) throw refused;
    for (const uri of [...this.subscribed].filter((known) => !wanted.has(known))) {
      this.subscribed.delete(uri);
      await this.send(operations.unsubscribeResource, uri);
    }
    for (const uri of [...wanted].filter((candidate) => !this.subscribed.has(candidate))) {
      const refusal = await this.send(operations.subscribeResource, uri);
      if (refusal) refusals.set(uri, refusal);
      else this.subscribed.add(uri);
    }
    return refusals;
  }

  close(): void {
    this.streaming = false;
    this.stream?.drop();
  }

  /** Returns the server's refusal of the stream, which stands for the whole session. */
  private async openStream(): Promise<McpError | undefined> {
    if (!this.streaming && !(this.streamFailure instanceof McpError)) {
      let opening = true;
      this.streaming = true;
      this.streamFailure = undefined;
      this.stream = await this.session.openSideStream(this.link, this.position, (failure) => {
        if (!this.streaming) return;
        this.streaming = false;
        this.streamFailure = failure;
        // A 404 to the first GET is more often a missing route than an ended session.
        if (failure instanceof Lost && failure.loss === "sessionExpired") {
          if (this.stream) this.session.forget(this.link);
          else this.streamFailure = failure.error;
        }
        if (!opening)
          this.onEnd(
            endOf(this.streamFailure),
            failure instanceof Lost ? failure.error : failure,
            this.position.retryMs,
          );
      });
      opening = false;
    }
    if (this.streamFailure instanceof Lost) throw this.streamFailure;
    return this.streamFailure;
  }

  /** Returns the server's refusal, and throws any other failure. */
  private async send(operation: typeof operations.subscribeResource, uri: string): Promise<McpError | undefined> {
    try {
      await this.session.send(this.link, operation, { uri }, PLAIN_CALL);
      return undefined;
    } catch (failure) {
      if (failure instanceof McpError && failure.kind === "rpc") return failure;
      throw failure;
    }
  }
}
