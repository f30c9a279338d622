import { setTimeout as sleep } from "node:timers/promises";
import type { Protocol } from "../../servers/reference/kit/index.ts";
import { isObject } from "../../servers/reference/kit/json.ts";
import { declaredVersion, type Message, metaOf } from "../../servers/reference/kit/message.ts";
import { createReferenceServer } from "../../servers/reference/reference.ts";
import type { Case, Step } from "./cases.ts";
import { HttpWire } from "./http-wire.ts";
import { assertMatch, Mismatch } from "./match.ts";
import { patiently, Queue } from "./queue.ts";
import { StdioWire } from "./stdio-wire.ts";
import { Transcript } from "./transcript.ts";
import { TunnelWire } from "./tunnel-wire.ts";
import { validateArrival } from "./validate.ts";
import type { Arrival, Tap, Wire } from "./wire.ts";

const HANDSHAKE = ["server/discover", "initialize", "notifications/initialized"];
/** What a client sends by itself: to keep up its session, and to learn the tools before it calls one. */
const UPKEEP = ["GET", "DELETE", "tools/list"];
/** Long enough that two writes usually arrive as two chunks. Either way the case must pass. */
const CHUNK_GAP_MS = 5;

interface Received {
  /** The JSON-RPC method, or `response`, `GET` or `DELETE`. */
  name: string;
  message: Message;
  arrival: Arrival;
}

/** Adds what a modern result must have, and a case leaves out unless it matters. */
function asResult(protocol: Protocol, request: Message, reply: unknown): unknown {
  if (!isObject(reply) || declaredVersion(request) === undefined) return reply;
  const hints = protocol.operation(request.method!, "modern")?.cacheable && { ttlMs: 0, cacheScope: "private" };
  return { resultType: "complete", ...hints, ...reply };
}

/** Plays the server's part of a case: checks what arrives, and answers as the steps say. */
export class ServerSide {
  wire!: Wire;
  readonly transcript = new Transcript();
  private readonly inbox = new Queue<Received>();
  private readonly labelled = new Map<string, Received>();
  private readonly requestIds = new Set<unknown>();
  private readonly unwatched: string[];
  private latest: Received | undefined;
  private invalid: Mismatch | undefined;

  private constructor(
    private readonly protocol: Protocol,
    { spec, steps }: Case,
  ) {
    const scriptsHandshake = steps.some(({ step }) => step.connect);
    const background = [...(scriptsHandshake ? [] : HANDSHAKE), ...UPKEEP];
    const isExpected = (name: string): boolean =>
      spec.watch?.includes(name) || steps.some(({ step }) => step.expect === name);
    this.unwatched = [...background.filter((name) => !isExpected(name)), ...(spec.allow ?? [])];
  }

  static async open(protocol: Protocol, testCase: Case): Promise<ServerSide> {
    const side = new ServerSide(protocol, testCase);
    const options = testCase.spec.server;
    // In a legacy case the client has to find out that the server has no modern era.
    const eras = options?.eras ?? (testCase.era === "legacy" ? ["legacy" as const] : undefined);
    const { pageSize, ttlMs, pollIntervalMs } = options ?? {};
    const server = createReferenceServer({ protocol, eras, pageSize, ttlMs, tasks: { pollIntervalMs } });
    const tap: Tap = {
      arrived: (arrival) => side.receive(arrival),
      sent: (data) => side.transcript.add("server", data),
    };
    if (testCase.transport === "stdio") side.wire = await StdioWire.open(server, options, tap);
    else if (testCase.transport === "custom") side.wire = new TunnelWire(server, tap);
    else side.wire = await HttpWire.open(server, testCase, tap);
    return side;
  }

  /** The value of `${name}`. `id` and `token` are those of the request that a step means. */
  variable(name: string, label: string | undefined): unknown {
    if (name === "id") return this.find(label).message.id;
    // `${callId}` is the id of the request labelled `call`.
    if (this.labelled.has(name.replace(/Id$/, ""))) return this.find(name.replace(/Id$/, "")).message.id;
    if (name === "token") return metaOf(this.find(label).message).progressToken;
    if (!(name in this.wire.variables)) throw new Mismatch(`there is no variable \${${name}}`);
    return this.wire.variables[name];
  }

  /** Takes the next thing that the client sent. */
  async expect({ expect, params, message, headers, path, as }: Step): Promise<void> {
    const received = await this.inbox.next(`the client to send ${expect}`);
    this.throwIfInvalid();
    const { http, openingHeaders } = received.arrival;
    const sentHeaders = http?.headers ?? openingHeaders;
    const actual = { method: received.name, ...received.message, path: http?.path, headers: sentHeaders };
    const pattern = {
      method: expect,
      ...message,
      ...(params && { params }),
      ...(sentHeaders && headers && { headers }),
    };
    assertMatch("message", path === undefined ? pattern : { ...pattern, path }, actual);
    this.latest = received;
    if (as !== undefined) this.labelled.set(as, received);
  }

  /** Does what the step tells the server to do. An expected message that is not held or scripted is served. */
  async act(step: Step): Promise<void> {
    const target = (): Received => this.find(step.expect === undefined ? step.of : undefined);
    const respond = (outcome: object): void =>
      target().arrival.send({ jsonrpc: "2.0", id: target().message.id, ...outcome }, true);
    const scripted = ["hold", "http", "send", "write", "reply", "error", "end", "drop", "exit"].some(
      (key) => key in step,
    );

    if (step.pause !== undefined) await sleep(step.pause);
    if (step.stderr !== undefined) this.as(StdioWire).order({ stderr: step.stderr });
    // A redirected request comes again as it was.
    if (step.http?.headers?.location) this.requestIds.delete(target().message.id);
    if (step.http) this.httpOf(target()).respond(step.http);
    if ("send" in step) target().arrival.send(step.send, false);
    for (const chunk of step.write ?? []) {
      target().arrival.write(typeof chunk === "string" ? Buffer.from(chunk) : Buffer.from(chunk.hex, "hex"));
      await sleep(CHUNK_GAP_MS);
    }
    if (step.serve || (step.expect !== undefined && !scripted)) target().arrival.serve();
    if ("reply" in step) respond({ result: asResult(this.protocol, target().message, step.reply) });
    if ("error" in step) respond({ error: step.error });
    if (step.end) target().arrival.end();
    if (step.drop) target().arrival.drop();
    if (step.exit !== undefined) this.as(StdioWire).order({ exit: step.exit });
    if (step.stopListening) this.as(HttpWire).close();
  }

  /** Checks what the step says of the connection or the child process. */
  async observe({ disconnected, child, connections, proxied, of }: Step): Promise<void> {
    if (proxied && !this.as(HttpWire).proxy?.uses) throw new Mismatch("the client went around the proxy");
    if (disconnected) await patiently("the client to close the stream", this.httpOf(this.find(of)).disconnected);
    if (child) assertMatch("child", child, await this.as(StdioWire).children.next("a child process"));
    if (connections !== undefined && this.as(HttpWire).connections > connections) {
      throw new Mismatch("the client opened too many connections", connections, this.as(HttpWire).connections);
    }
  }

  /** Throws if the client, which is closed by now, sent anything that the case does not account for. */
  async finish(): Promise<void> {
    await patiently("the child process and its children to end", this.wire.quiet());
    this.throwIfInvalid();
    const [unexpected] = this.inbox.items;
    if (unexpected)
      throw new Mismatch(`the client sent an unexpected ${unexpected.name}`, undefined, unexpected.message);
  }

  /** What a failure message should also tell, since it often explains a wait that ended in nothing. */
  get unclaimed(): string[] {
    return [
      ...this.inbox.items.map(({ arrival, name }) => arrival.text || name),
      ...(this.invalid ? [this.invalid.message] : []),
    ];
  }

  private receive(arrival: Arrival): void {
    const { http, text } = arrival;
    this.transcript.add("client", http ? `${http.method} ${http.path}\n${text}` : text);
    let message: Message = {};
    try {
      message = validateArrival(this.protocol, arrival);
      if (message.method !== undefined && message.id !== undefined) {
        if (this.requestIds.has(message.id)) throw new Error(`the id ${message.id} was used before`);
        this.requestIds.add(message.id);
      }
    } catch (error) {
      this.invalid ??= new Mismatch(
        `the client sent an invalid message: ${(error as Error).message}`,
        undefined,
        arrival.text,
      );
    }
    const verb = http?.method ?? "POST";
    const name = message.method ?? (verb === "POST" ? "response" : verb);
    if (this.unwatched.includes(name)) arrival.serve();
    else this.inbox.push({ name, message, arrival });
  }

  /** A new client counts its ids from the start. */
  forgetIds(): void {
    this.requestIds.clear();
  }

  private throwIfInvalid(): void {
    if (this.invalid) throw this.invalid;
  }

  private find(label: string | undefined): Received {
    const received = (label === undefined ? undefined : this.labelled.get(label)) ?? this.latest;
    if (!received) throw new Mismatch("this step needs an earlier expect");
    return received;
  }

  private httpOf({ arrival }: Received): NonNullable<Arrival["http"]> {
    if (!arrival.http) throw new Mismatch("this step is for HTTP only");
    return arrival.http;
  }

  private as<Kind extends Wire>(kind: { prototype: Kind; name: string }): Kind {
    if (Object.getPrototypeOf(this.wire) !== kind.prototype) throw new Mismatch("this step is for the other transport");
    return this.wire as Kind;
  }
}
