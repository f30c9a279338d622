import type { Era } from "../../../spec/loader/format.ts";
import { isObject, type JsonObject } from "./json.ts";
import { type Message, metaOf, type RequestId } from "./message.ts";
import { META, type Protocol } from "./protocol.ts";

/** What lasts between the messages of one legacy HTTP session or one stdio stream. */
export class Session {
  /** Set by initialize. */
  version: string | undefined;
  capabilities: JsonObject = {};
  logLevel: string | undefined;
  readonly running = new Map<RequestId, AbortController>();

  end(): void {
    for (const request of this.running.values()) request.abort();
  }
}

/** How a message reached the server, and how to talk back while it runs. */
export interface Channel {
  session?: Session;
  /** What the host's authorization returned. */
  caller?: string;
  /** Aborts when the transport itself says that the request is cancelled. */
  signal?: AbortSignal;
  send(notification: JsonObject): void;
}

/** What a handler knows of its request. It is the same in both eras. */
export class Context {
  readonly meta: JsonObject;
  readonly caller: string | undefined;
  readonly clientCapabilities: JsonObject;

  constructor(
    private readonly protocol: Protocol,
    readonly era: Era,
    message: Message,
    readonly channel: Channel,
    /** Aborts when the client cancels. */
    readonly signal: AbortSignal,
    private readonly serverExtensions: JsonObject,
  ) {
    this.meta = metaOf(message);
    this.caller = channel.caller;
    const capabilities = era === "modern" ? this.meta[META.capabilities] : channel.session?.capabilities;
    this.clientCapabilities = isObject(capabilities) ? capabilities : {};
  }

  /** The client's settings for an extension, if both sides support it. */
  extension(id: string): JsonObject | undefined {
    const { extensions } = this.clientCapabilities;
    const settings = isObject(extensions) && id in this.serverExtensions ? extensions[id] : undefined;
    return isObject(settings) ? settings : undefined;
  }

  /** Like `extension`, but fails the request if the client lacks it. */
  requireExtension(id: string): JsonObject {
    const settings = this.extension(id);
    if (settings) return settings;
    const requiredCapabilities = { extensions: { [id]: {} } };
    const code = this.era === "modern" ? "missingCapability" : "invalidRequest";
    throw this.protocol.error(code, `This request needs the extension ${id}`, { requiredCapabilities });
  }

  /** Reports progress, if the client asked for it. */
  progress(progress: number, total?: number, message?: string): void {
    const { progressToken } = this.meta;
    if (progressToken !== undefined) this.notify("progress", { progressToken, progress, total, message });
  }

  /** Logs to the client, if it asked for entries of this level. */
  log(level: string, data: unknown, logger?: string): void {
    const wanted = this.era === "modern" ? this.meta[META.logLevel] : this.channel.session?.logLevel;
    const { logLevels } = this.protocol;
    if (typeof wanted === "string" && logLevels.indexOf(level) >= logLevels.indexOf(wanted)) {
      this.notify("log", { level, logger, data });
    }
  }

  private notify(name: string, params: JsonObject): void {
    if (!this.signal.aborted) this.channel.send({ jsonrpc: "2.0", method: this.protocol.notification(name), params });
  }
}
