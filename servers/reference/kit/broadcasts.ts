import type { JsonObject } from "./json.ts";
import { META, type Protocol } from "./protocol.ts";
import type { Context } from "./context.ts";
import { aborted, type Session } from "./session.ts";

interface Filter extends JsonObject {
  resourceSubscriptions?: string[];
  taskIds?: string[];
}

type Listener = (notification: string, params: JsonObject) => void;

const MAX_SUBSCRIPTIONS = 10_000;

/** Delivers changes to modern listen requests and to legacy sessions. */
export class Broadcasts {
  private readonly listeners = new Set<Listener>();

  constructor(private readonly protocol: Protocol) {}

  /** `notification` is a name in the spec, such as `toolsChanged` or `resourceUpdated`. */
  publish(notification: string, params: JsonObject = {}): void {
    for (const listener of this.listeners) listener(notification, params);
  }

  /** Serves a listen request until the client ends it. `granted` must hold only what the caller may see. */
  async listen(granted: Filter, { id, channel, signal }: Context): Promise<JsonObject> {
    const _meta = { [META.subscriptionId]: id };
    const send: Listener = (notification, params) => channel.send(this.message(notification, { ...params, _meta }));
    send("subscriptionsAcknowledged", { notifications: granted });
    const over = channel.session ? AbortSignal.any([signal, channel.session.inputEnded]) : signal;
    await this.deliverUntil(
      over,
      (notification, params) => this.admits(granted, notification, params) && send(notification, params),
    );
    return { _meta };
  }

  /** A legacy session hears of every list, and of the resources that it subscribes to. */
  addSession(session: Session): void {
    void this.deliverUntil(session.ended, (notification, params) => {
      const isWanted =
        notification === "resourceUpdated"
          ? session.subscriptions.has(params.uri as string)
          : this.listKey(notification);
      if (isWanted) session.push?.(this.message(notification, params));
    });
  }

  subscribe({ subscriptions }: Session, uri: string): JsonObject {
    if (subscriptions.size >= MAX_SUBSCRIPTIONS) throw this.protocol.error("invalidParams", "Too many subscriptions");
    subscriptions.add(uri);
    return {};
  }

  private async deliverUntil(signal: AbortSignal, listener: Listener): Promise<void> {
    this.listeners.add(listener);
    await aborted(signal);
    this.listeners.delete(listener);
  }

  private admits(filter: Filter, notification: string, params: JsonObject): boolean {
    if (notification === "resourceUpdated")
      return filter.resourceSubscriptions?.includes(params.uri as string) ?? false;
    if (notification === "taskChanged") return filter.taskIds?.includes(params.taskId as string) ?? false;
    return filter[this.listKey(notification) ?? ""] === true;
  }

  private listKey(notification: string): string | undefined {
    return this.protocol.spec.notifications[notification]!.callback?.filter;
  }

  private message(notification: string, params: JsonObject): JsonObject {
    return { jsonrpc: "2.0", method: this.protocol.notification(notification), params };
  }
}
