import type { Callbacks } from "../callbacks.js";
import { Child } from "./child.js";
import { type Failure, Lost } from "../errors.js";
import { LineParser } from "../framing.js";
import * as messages from "../generated/messages.js";
import type { Settings } from "../generated/options.js";
import { tryParseJson } from "../json.js";
import type { Command, Outgoing, Receiver, Wire } from "../wire.js";

/** Messages as lines on a child process's stdin and stdout. */
export class StdioWire implements Wire {
  readonly isHttp = false;
  private child: Child | undefined;
  private starting: Promise<void> | undefined;
  private closed = false;
  /** Lines sent in this tick, which go out in one write. */
  private unwritten = "";

  constructor(
    private readonly command: Command,
    private readonly settings: Settings,
    private readonly receiver: Receiver,
    private readonly callbacks: Callbacks,
  ) {}

  async open(): Promise<void> {
    if (this.closed) throw messages.clientClosed();
    if (!this.child) await (this.starting = this.start());
  }

  request(id: number, message: Outgoing): undefined {
    if (this.child) this.write(message.text);
    else this.receiver.disconnect(new Lost("unsent", messages.childExited(messages.beforeSending(), "")));
  }

  async post(message: Outgoing): Promise<void> {
    this.write(message.text);
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.starting?.catch(() => {});
    this.flush();
    const { child } = this;
    this.child = undefined;
    await child?.stop(this.settings.closeTimeoutMs);
  }

  private async start(): Promise<void> {
    const child = await Child.start(this.command);
    this.child = child;
    const { maxMessageBytes } = this.settings;
    const lines = new LineParser(maxMessageBytes, (line) => this.receiver.receive(tryParseJson(line)));
    child.stdout.on("data", (chunk: Buffer) => {
      // Nothing says whose response this is, or where the next one starts.
      if (!lines.feed(chunk)) this.lose(child, messages.messageTooLarge(maxMessageBytes));
    });
    const stderrTail = this.drainStderr(child);
    void child.ended.then((status) => {
      if (this.child === child) lines.flush();
      this.lose(child, new Lost("broken", messages.childExited(status, stderrTail())));
    });
  }

  /** Returns a function that gives the end of the output so far. */
  private drainStderr({ stderr }: Child): () => string {
    const { onStderr, stderrTailBytes } = this.settings;
    const lines = onStderr && new LineParser(Infinity, (line) => this.callbacks.push(() => onStderr(line)));
    let tail = Buffer.alloc(0);
    stderr.on("data", (chunk: Buffer) => {
      tail = Buffer.concat([tail, chunk]).subarray(-stderrTailBytes);
      lines?.feed(chunk);
      // A line with no end goes to the callback in pieces.
      if (lines && lines.pendingBytes > stderrTailBytes) lines.flush();
    });
    stderr.on("end", () => lines?.flush());
    return () => tail.toString("utf8").trim();
  }

  private lose(child: Child, failure: Failure): void {
    if (this.child !== child) return;
    this.child = undefined;
    this.unwritten = "";
    child.kill();
    this.receiver.disconnect(failure);
  }

  private write(text: string): void {
    if (this.unwritten === "") process.nextTick(this.flush);
    this.unwritten += `${text}\n`;
  }

  private readonly flush = (): void => {
    if (this.unwritten !== "") this.child?.stdin.write(this.unwritten);
    this.unwritten = "";
  };
}
