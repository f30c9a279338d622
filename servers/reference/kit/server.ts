import { randomBytes } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { type Era, ERAS } from "../../../spec/loader/format.ts";
import { InputRequired, legacyAsker, Rounds } from "./asking.ts";
import { Broadcasts } from "./broadcasts.ts";
import { Context } from "./context.ts";
import { isObject, type JsonObject } from "./json.ts";
import { declaredVersion, errorResponse, type Message, type RequestId, type Response } from "./message.ts";
import { META, Protocol, RpcError } from "./protocol.ts";
import type { Channel } from "./session.ts";
import { type TaskOptions, Tasks } from "./tasks.ts";

/** Gets params that fit the method's type in the spec, and returns the result without its envelope. */
export type Handler<Params = JsonObject> = (params: Params, context: Context) => object | Promise<object>;

export type Verdict = { caller: string } | { status: 401 | 403; challenge?: string };

/** The host's own check of HTTP requests. */
export interface Authorization {
  authorize(headers: IncomingHttpHeaders): Verdict | Promise<Verdict>;
  /** Announces the scheme among the server's extensions. */
  extension?: { id: string; settings: JsonObject };
}

export interface ServerOptions {
  info: { name: string; version: string };
  instructions?: string;
  protocol?: Protocol;
  /** The eras to serve. Both by default. */
  eras?: readonly Era[];
  extensions?: Record<string, JsonObject>;
  authorization?: Authorization;
  /** How long a cacheable result stays fresh, unless its handler says. */
  ttlMs?: number;
  /** Signs request state. Instances that share it can finish each other's rounds. Without it, one is made up. */
  stateKey?: Uint8Array | string;
  /** How long a client has to answer a round. */
  stateTtlMs?: number;
  tasks?: TaskOptions;
  /** Gets what a handler threw, other than an RpcError. The client never sees it. */
  onError?: (error: unknown, method: string) => void;
}

const CAPABILITY_SETTINGS: Record<string, JsonObject> = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { listChanged: true, subscribe: true },
};
const LEGACY_TASKS = { cancel: {}, requests: { tools: { call: {} } } };

/** Answers messages in both eras, whatever transport they came by. */
export class Server {
  readonly protocol: Protocol;
  readonly eras: readonly Era[];
  readonly extensions: JsonObject;
  readonly broadcasts: Broadcasts;
  readonly tasks: Tasks;
  private readonly rounds: Rounds;
  private readonly handlers = new Map<string, Handler>();

  constructor(readonly options: ServerOptions) {
    this.protocol = options.protocol ?? new Protocol();
    this.eras = options.eras ?? ERAS;
    const scheme = options.authorization?.extension;
    const tasksExtension = this.protocol.text("tasksExtension");
    this.extensions = { [tasksExtension]: {}, ...options.extensions, ...(scheme && { [scheme.id]: scheme.settings }) };
    this.rounds = new Rounds(this.protocol, options.stateKey ?? randomBytes(32), options.stateTtlMs ?? 600_000);
    this.broadcasts = new Broadcasts(this.protocol);
    this.tasks = new Tasks(this, options.tasks ?? {});

    this.register("discover", () => this.discover());
    this.register("initialize", (params, context) => this.initialize(params, context));
    this.register("ping", () => ({}));
    this.register<{ notifications: { taskIds?: string[] } }>("listen", ({ notifications }, context) => {
      const taskIds = notifications.taskIds && this.tasks.visible(notifications.taskIds, context);
      return this.broadcasts.listen({ ...notifications, taskIds }, context);
    });
    this.register<{ level: string }>("setLevel", ({ level }, { channel }) => {
      channel.session!.logLevel = level;
      return {};
    });
  }

  /** Serves an operation of the spec, in the eras that have it. Its capability is then announced. */
  register<Params = JsonObject>(operation: string, handler: Handler<Params>): void {
    if (!(operation in this.protocol.spec.operations)) throw new Error(`The spec has no operation "${operation}"`);
    this.handlers.set(operation, handler as Handler);
  }

  /** The era in which to read a message. */
  eraOf(message: Message, inSession: boolean): Era {
    if (!this.eras.includes("modern")) return "legacy";
    if (declaredVersion(message) !== undefined) return "modern";
    return inSession || message.method === "initialize" ? "legacy" : "modern";
  }

  /** Returns the response, or nothing for a notification or a cancelled request. It never throws. */
  async dispatch(message: Message, era: Era, channel: Channel): Promise<Response | undefined> {
    const { id, method, params } = message;
    if (method === this.protocol.notification("cancelled")) {
      channel.session?.running.get(params?.requestId as RequestId)?.abort();
    }
    if (id !== undefined && method === undefined) channel.session?.asked.get(id)?.(message);
    if (id === undefined || method === undefined) return undefined;

    const request = new AbortController();
    const signal = channel.signal ? AbortSignal.any([channel.signal, request.signal]) : request.signal;
    channel.session?.running.set(id, request);
    try {
      const result = await this.answer(message, era, channel, signal);
      return signal.aborted ? undefined : { jsonrpc: "2.0", id, result };
    } catch (error) {
      return signal.aborted ? undefined : errorResponse(id, this.asRpcError(error, method));
    } finally {
      channel.session?.running.delete(id);
    }
  }

  /** What the client may see of an error. */
  asRpcError(error: unknown, method: string): RpcError {
    if (error instanceof RpcError) return error;
    try {
      this.options.onError?.(error, method);
    } catch (hookError) {
      console.error("The onError hook failed:", hookError);
    }
    return this.protocol.error("internalError", "Internal error");
  }

  private async answer(message: Message, era: Era, channel: Channel, signal: AbortSignal): Promise<JsonObject> {
    const { protocol } = this;
    const params = message.params ?? {};
    const check = (type: string): void => {
      const problem = protocol.validate(era, type, params);
      if (problem) throw protocol.error("invalidParams", problem);
    };
    this.checkVersion(message, era);
    if (era === "modern") check("RequestParams");

    const operation = protocol.operation(message.method!, era);
    const name = [...this.handlers.keys()].find((key) => protocol.spec.operations[key] === operation);
    if (!operation || name === undefined) throw protocol.error("methodNotFound", `Unknown method ${message.method}`);
    if (era === "legacy" && !channel.session?.version && name !== "initialize" && name !== "ping") {
      throw protocol.error("invalidRequest", "Send initialize first");
    }
    check(operation.params);

    const asker =
      era === "modern" ? this.rounds.askerFor(message, channel.caller) : legacyAsker(protocol, channel, signal);
    try {
      const context = new Context(this, era, message, channel, signal, asker);
      const result = (await this.handlers.get(name)!(params, context)) as JsonObject;
      return era === "modern" ? this.modernEnvelope(result, operation.cacheable) : legacyEnvelope(result);
    } catch (thrown) {
      if (!(thrown instanceof InputRequired && operation.interim?.includes("input_required"))) throw thrown;
      return this.modernEnvelope(thrown.result, false);
    }
  }

  private checkVersion(message: Message, era: Era): void {
    const requested = era === "modern" ? declaredVersion(message) : message.params?.protocolVersion;
    const fits = era === "modern" ? requested === this.protocol.modernVersion : this.eras.includes("legacy");
    // A version that is missing or no string is reported with the other faults of the params.
    if (fits || typeof requested !== "string") return;
    const supported = this.versions();
    const text = `Unsupported protocol version. Supported: ${supported.join(", ")}`;
    throw this.protocol.error("unsupportedVersion", text, { supported, requested });
  }

  private modernEnvelope(result: JsonObject, cacheable: boolean | undefined): JsonObject {
    const { info, ttlMs = 0, authorization } = this.options;
    // With authorization, a result may depend on who asked.
    const hints = cacheable && { ttlMs, cacheScope: authorization ? "private" : "public" };
    const meta = { ...(result._meta as JsonObject | undefined), [META.serverInfo]: info };
    return { resultType: "complete", ...hints, ...result, _meta: meta };
  }

  private versions(): string[] {
    const { modernVersion, legacyVersions } = this.protocol;
    return this.eras.toReversed().flatMap((era) => (era === "modern" ? [modernVersion] : legacyVersions));
  }

  private capabilities(era: Era): JsonObject {
    const needed = [...this.handlers.keys()].flatMap((name) => this.protocol.spec.operations[name]!.needs ?? []);
    const capabilities = Object.fromEntries(needed.map((name) => [name, CAPABILITY_SETTINGS[name] ?? {}]));
    return { ...capabilities, ...(era === "modern" ? { extensions: this.extensions } : { tasks: LEGACY_TASKS }) };
  }

  private discover(): JsonObject {
    const { instructions } = this.options;
    return { supportedVersions: this.versions(), capabilities: this.capabilities("modern"), instructions };
  }

  private initialize(params: JsonObject, { channel }: Context): JsonObject {
    const { legacyVersions } = this.protocol;
    const { info, instructions } = this.options;
    const session = channel.session!;
    if (session.version === undefined) this.broadcasts.addSession(session);
    session.version = legacyVersions.find((version) => version === params.protocolVersion) ?? legacyVersions[0];
    session.capabilities = params.capabilities as JsonObject;
    return {
      protocolVersion: session.version,
      capabilities: this.capabilities("legacy"),
      serverInfo: info,
      instructions,
    };
  }
}

/** A legacy result has no cache hints, and its structured content can only be an object. */
function legacyEnvelope({ ttlMs: _ttl, cacheScope: _scope, structuredContent, ...result }: JsonObject): JsonObject {
  return isObject(structuredContent) ? { ...result, structuredContent } : result;
}
