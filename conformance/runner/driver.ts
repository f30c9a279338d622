import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { isLosslessNumber } from "lossless-json";
import { isObject, type JsonObject, parseJson, stringifyJson } from "../../servers/reference/kit/json.ts";
import type { Command } from "../../toolchains/toolchain.ts";

export type Outcome =
  { result: unknown; error?: undefined } | { error: { kind: string; message: string } & JsonObject };
/** `ask` is set if the event is a handler's question, and names it in the answer. */
export type Listener = (event: string, value: unknown, ask?: unknown) => void;

const STDERR_TAIL = 4096;
const EXIT_LIMIT_MS = 5000;

/** A running driver. docs/conformance.md describes the lines that go each way. */
export class Driver {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly exited: Promise<void>;
  private readonly waiting = new Map<number, (outcome: Outcome) => void>();
  /** Keyed by a client's number or a call's id, which come from one sequence. */
  private readonly listeners = new Map<number, Listener>();
  private lastId = 0;
  private stderr = "";
  private death: Outcome | undefined;

  /** `parse` reads the driver's lines, and so decides how exactly numbers are kept. */
  constructor(
    { command, args, env }: Command,
    private readonly parse: (line: string) => unknown = parseJson,
  ) {
    this.child = spawn(command, args, { env: { ...process.env, ...env } });
    this.child.stdin.on("error", () => {});
    this.child.stderr
      .setEncoding("utf8")
      .on("data", (text) => (this.stderr = (this.stderr + text).slice(-STDERR_TAIL)));
    createInterface({ input: this.child.stdout }).on("line", (line) => this.receive(line));
    this.exited = new Promise((resolve) => {
      const end = (cause: string): void => resolve(this.die(cause));
      this.child.once("error", (error) => end(`could not start: ${error.message}`));
      this.child.once("close", (code, signal) => end(`ended with ${signal ?? `exit status ${code}`}`));
    });
  }

  get isAlive(): boolean {
    return this.death === undefined;
  }

  /** Picks the number of a new client, whose callbacks go to `listener`. */
  newClient(listener: Listener): number {
    this.listeners.set(++this.lastId, listener);
    return this.lastId;
  }

  /** Gives an order. The outcome never rejects: a driver that dies fails it with the kind `driver`. */
  send(order: JsonObject, onProgress?: Listener): { id: number; outcome: Promise<Outcome> } {
    const id = ++this.lastId;
    if (this.death) return { id, outcome: Promise.resolve(this.death) };
    if (onProgress) this.listeners.set(id, onProgress);
    this.child.stdin.write(`${stringifyJson({ id, ...order })}\n`);
    return { id, outcome: new Promise((resolve) => this.waiting.set(id, resolve)) };
  }

  /** Ends the driver's input. Returns what went wrong if it then fails to exit cleanly. */
  async stop(): Promise<string | undefined> {
    this.child.stdin.end();
    const timer = setTimeout(() => this.kill(), EXIT_LIMIT_MS);
    await this.exited;
    clearTimeout(timer);
    return this.child.exitCode === 0 ? undefined : this.death?.error?.message;
  }

  private kill(): void {
    this.child.kill("SIGKILL");
    // A process that it left behind may still hold the pipes.
    this.child.stdout.destroy();
    this.child.stderr.destroy();
  }

  private receive(line: string): void {
    let message: JsonObject;
    try {
      message = this.parse(line) as JsonObject;
      if (!isObject(message)) throw new Error("not an object");
    } catch (error) {
      this.die(`wrote a line that is not its protocol (${(error as Error).message}): ${line.slice(0, 200)}`);
      return this.kill();
    }
    const address = message.client ?? message.id;
    const key = Number(isLosslessNumber(address) ? address.value : address);
    if (typeof message.event === "string") return this.listeners.get(key)?.(message.event, message.value, message.ask);
    this.waiting.get(key)?.((message.error ? { error: message.error } : { result: message.result }) as Outcome);
    this.waiting.delete(key);
    this.listeners.delete(key);
  }

  private die(cause: string): void {
    this.death ??= { error: { kind: "driver", message: `the driver ${cause}. ${this.stderr}`.trim() } };
    for (const resolve of this.waiting.values()) resolve(this.death);
    this.waiting.clear();
  }
}
