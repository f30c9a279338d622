import type { Era } from "../../../spec/loader/format.ts";
import type { Asker, InputRequest } from "./asking.ts";
import { isObject, type JsonObject } from "./json.ts";
import { type Message, metaOf, type RequestId } from "./message.ts";
import { META } from "./protocol.ts";
import type { Server } from "./server.ts";
import type { Channel } from "./session.ts";

/** What a handler knows of its request. It is the same in both eras. */
export class Context {
  readonly id: RequestId;
  readonly meta: JsonObject;
  readonly caller: string | undefined;
  readonly clientCapabilities: JsonObject;

  constructor(
    readonly server: Server,
    readonly era: Era,
    private readonly message: Message,
    readonly channel: Channel,
    /** Aborts when the client cancels. */
    readonly signal: AbortSignal,
    private readonly asker: Asker,
  ) {
    this.id = message.id!;
    this.meta = metaOf(message);
    this.caller = channel.caller;
    const capabilities = era === "modern" ? this.meta[META.capabilities] : channel.session?.capabilities;
    this.clientCapabilities = isObject(capabilities) ? capabilities : {};
  }

  /** The context of work that goes on after the request has been answered. */
  forTask(signal: AbortSignal, asker: Asker): Context {
    return new Context(this.server, this.era, this.message, { ...this.channel, send: () => {} }, signal, asker);
  }

  /**
   * Asks the client, and returns its answer. Outside a task, a modern handler runs again from its start once
   * the answer has come, so ask before doing anything that has an effect. A key names one question.
   */
  async ask<Answer = JsonObject>(key: string, request: InputRequest): Promise<Answer> {
    const { protocol } = this.server;
    this.requireCapability(request);
    const answer = (await this.asker({ [key]: request }))[key];
    const { result } = Object.values(protocol.spec.serverRequests).find(({ method }) => method === request.method)!;
    const problem = protocol.validate(this.era, result, answer);
    if (problem) throw protocol.error("invalidParams", problem);
    return answer as Answer;
  }

  /** The client's settings for an extension, if both sides support it. */
  extension(id: string): JsonObject | undefined {
    const { extensions } = this.clientCapabilities;
    const settings = isObject(extensions) && id in this.server.extensions ? extensions[id] : undefined;
    return isObject(settings) ? settings : undefined;
  }

  /** Like `extension`, but fails the request if the client lacks it. */
  requireExtension(id: string): JsonObject {
    return this.extension(id) ?? this.lacks(`the extension ${id}`, { extensions: { [id]: {} } });
  }

  /** Reports progress, if the client asked for it. */
  progress(progress: number, total?: number, message?: string): void {
    const { progressToken } = this.meta;
    if (progressToken !== undefined) this.notify("progress", { progressToken, progress, total, message });
  }

  /** Logs to the client, if it asked for entries of this level. */
  log(level: string, data: unknown, logger?: string): void {
    const wanted = this.era === "modern" ? this.meta[META.logLevel] : this.channel.session?.logLevel;
    const { logLevels } = this.server.protocol;
    if (typeof wanted === "string" && logLevels.indexOf(level) >= logLevels.indexOf(wanted)) {
      this.notify("log", { level, logger, data });
    }
  }

  private requireCapability({ method, params }: InputRequest): void {
    const name = method.split("/")[0]!;
    const offered = this.clientCapabilities[name];
    const part = name === "elicitation" ? `${params?.mode ?? "form"}` : params?.tools ? "tools" : undefined;
    // An elicitation capability with nothing in it means forms.
    const hasPart = isObject(offered) && (!part || part in offered || (part === "form" && !("url" in offered)));
    if (!hasPart) this.lacks(`the capability ${name}`, { [name]: part ? { [part]: {} } : {} });
  }

  private lacks(what: string, requiredCapabilities: JsonObject): never {
    const code = this.era === "modern" ? "missingCapability" : "invalidRequest";
    throw this.server.protocol.error(code, `This request needs ${what}`, { requiredCapabilities });
  }

  private notify(name: string, params: JsonObject): void {
    const method = this.server.protocol.notification(name);
    if (!this.signal.aborted) this.channel.send({ jsonrpc: "2.0", method, params });
  }
}
