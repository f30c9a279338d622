import { interruptible, waitAtMost } from "./call.js";
import { causeOf, errorOf, type Failure, type McpError } from "./errors.js";
import { MIN_POLL_INTERVAL_MS } from "./generated/constants.js";
import { decideListener, type ListenerEnd } from "./generated/decisions.js";
import * as messages from "./generated/messages.js";
import { listFilter, wantsNotifications } from "./generated/options.js";
import type { Resource, SubscriptionFilter } from "./generated/types.js";
import { endOf, isEmpty, LegacyListener, type Listener, ModernListener, type Refusals } from "./listeners.js";
import type { Session } from "./session.js";

/** Which resources a client subscribes to by itself. */
export type ResourceSubscriptions = "none" | "all" | string[] | ((resource: Resource) => boolean);

/** One round of bringing the server in step with what is wanted. */
interface Pass {
  outcome: Promise<Refusals>;
  /** The URIs whose refusal a caller will hear of, so that no warning is needed. */
  claimed: Set<string>;
}

/** Keeps the server's subscriptions in step with what the user wants, in the background, across any drop. */
export class Subscriptions {
  private readonly owners = new Map<string, number>();
  /** The URIs that the policy picks, or nothing if they have to be worked out again. */
  private picked: Promise<string[]> | undefined;
  private listener: Listener | undefined;
  private next: Pass | undefined;
  private latest: Promise<unknown> = Promise.resolve();
  private warned = new Set<string>();
  private drop: { cause: string; delayMs: number } | undefined;
  private failures = 0;
  private upSince = 0;

  constructor(
    private readonly session: Session,
    private readonly listResources: () => Promise<Resource[]>,
    /** Drops what the client has cached, since changes may have been missed. */
    private readonly onGap: () => void,
  ) {}

  /** Gives the first subscriptions a while to be confirmed. */
  async start(): Promise<void> {
    if (this.isWanted) await waitAtMost(this.schedule().outcome, this.session.settings.backgroundWaitMs);
  }

  async subscribe(uri: string, interrupt: AbortSignal | undefined): Promise<void> {
    this.owners.set(uri, (this.owners.get(uri) ?? 0) + 1);
    const pass = this.schedule();
    pass.claimed.add(uri);
    try {
      const refusal = (await interruptible(pass.outcome, interrupt)).get(uri);
      if (refusal) throw refusal;
    } catch (error) {
      void this.unsubscribe(uri, undefined);
      throw error;
    }
  }

  /** It cannot fail: the URI is no longer wanted, whether or not the server hears of it. */
  async unsubscribe(uri: string, interrupt: AbortSignal | undefined): Promise<void> {
    const count = this.owners.get(uri) ?? 0;
    if (count > 1) this.owners.set(uri, count - 1);
    else if (this.owners.delete(uri)) await interruptible(this.schedule().outcome, interrupt).catch(() => {});
  }

  onResourcesChanged(): void {
    if (!this.followsList) return;
    this.picked = undefined;
    this.schedule();
  }

  /** A call has opened a new connection, which has no subscriptions. */
  onConnected(): void {
    if (this.listener && this.isWanted) this.schedule();
  }

  onDisconnected(error: McpError): void {
    const wasListening = this.listener !== undefined;
    this.listener?.close();
    // Handlers and logs alone are no reason to start a server again.
    if (wasListening && this.wantsChanges) this.onEnd("lost", error);
  }

  private get followsList(): boolean {
    const { resourceSubscriptions: policy } = this.session.settings;
    return policy === "all" || typeof policy === "function";
  }

  private get wantsChanges(): boolean {
    const { resourceSubscriptions: policy } = this.session.settings;
    return !isEmpty(this.filter(Array.isArray(policy) ? policy : []));
  }

  private get isWanted(): boolean {
    const { settings, input, server } = this.session;
    return this.wantsChanges || (server.era === "legacy" && (wantsNotifications(settings) || input.answersAnything));
  }

  private filter(picked: string[]): SubscriptionFilter {
    const uris = [...new Set([...this.owners.keys(), ...picked])].sort();
    return {
      ...listFilter(this.session.settings),
      ...(this.followsList && { resourcesListChanged: true }),
      resourceSubscriptions: uris.length > 0 ? uris : undefined,
    };
  }

  /** Passes run one at a time. Whatever changes before the next one starts shares it. */
  private schedule(): Pass {
    if (this.next) return this.next;
    const claimed = new Set<string>();
    const outcome = this.latest.then(() => this.run(claimed));
    this.latest = outcome.catch(() => {});
    return (this.next = { outcome, claimed });
  }

  private async run(claimed: Set<string>): Promise<Refusals> {
    const { session } = this;
    let end: ListenerEnd | undefined = "unreachable";
    try {
      await session.pause(this.drop?.delayMs ?? 0, undefined).finally(() => (this.next = undefined));
      const link = await session.connection();
      end = undefined;
      if (this.listener?.link !== link) {
        this.listener?.close();
        this.listener = new (link.modern ? ModernListener : LegacyListener)(link, session, this.onEnd);
      }
      const { drop } = this;
      const refusals = await this.listener.update(this.filter(await (this.picked ??= this.pick())));
      this.report(refusals, claimed);
      if (drop && drop === this.drop) this.onBack(drop.cause);
      return refusals;
    } catch (failure) {
      const error = errorOf(failure) as McpError;
      end ??= endOf(failure as Failure);
      if (end !== "refused" || claimed.size === 0) this.onEnd(end, error);
      throw error;
    }
  }

  private async pick(): Promise<string[]> {
    const { resourceSubscriptions: policy } = this.session.settings;
    if (!this.followsList) return Array.isArray(policy) ? policy : [];
    try {
      const resources = await this.listResources();
      return (typeof policy === "function" ? resources.filter((item) => policy(item)) : resources).map(
        ({ uri }) => uri,
      );
    } catch (error) {
      // The next change of the list, or the next reconnect, tries again.
      this.warn(causeOf(error));
      return [];
    }
  }

  private readonly onEnd = (end: ListenerEnd, error: McpError, retryMs?: number): void => {
    if (decideListener({ end }) === "giveUp") {
      if (this.wantsChanges) this.warn(error.message);
      return;
    }
    if (this.session.closing.aborted || !this.isWanted) return;
    const { reconnectDelayMs, maxReconnectDelayMs } = this.session.settings;
    // A server that accepts and then drops at once must not be asked ever faster.
    if (!this.drop && performance.now() - this.upSince > maxReconnectDelayMs) this.failures = 0;
    const ceiling = Math.min(reconnectDelayMs * 2 ** this.failures, maxReconnectDelayMs);
    this.failures += 1;
    const delayMs =
      retryMs === undefined ? (ceiling * (1 + Math.random())) / 2 : Math.max(retryMs, MIN_POLL_INTERVAL_MS);
    this.drop = { cause: this.drop?.cause ?? error.message, delayMs };
    this.schedule();
  };

  private onBack(cause: string): void {
    const { onReconnect } = this.session.settings;
    this.drop = undefined;
    this.upSince = performance.now();
    this.onGap();
    this.onResourcesChanged();
    if (onReconnect) this.session.callbacks.push(() => onReconnect(cause));
  }

  /** Warns of each refusal once, unless a caller hears of it. */
  private report(refusals: Refusals, claimed: Set<string>): void {
    for (const [subject, error] of refusals) {
      if (!claimed.has(subject) && !this.warned.has(subject)) this.warn(error.message);
    }
    this.warned = new Set(refusals.keys());
  }

  private warn(cause: string): void {
    if (!this.session.closing.aborted) this.session.callbacks.warn(messages.listenerRefused(cause));
  }
}
