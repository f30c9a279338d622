import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { waitAtMost } from "../call.js";
import { causeOf } from "../errors.js";
import { EXIT_DRAIN_MS, INHERITED_ENV } from "../generated/constants.js";
import * as messages from "../generated/messages.js";
import type { Command } from "../wire.js";

const HAS_PROCESS_GROUPS = process.platform !== "win32";

/** A server process, in a process group of its own so that its whole tree can be ended. */
export class Child {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Settles when the child can no longer answer, with its exit status in words. */
  readonly ended: Promise<string>;
  private readonly exited: Promise<unknown>;

  private constructor(private readonly handle: ChildProcessWithoutNullStreams) {
    ({ stdin: this.stdin, stdout: this.stdout, stderr: this.stderr } = handle);
    // A failed write means that the child has gone, which `ended` reports.
    this.stdin.on("error", () => {});
    const event = (source: NodeJS.EventEmitter, name: string): Promise<unknown> =>
      new Promise((resolve) => source.once(name, resolve));
    this.exited = event(handle, "exit");
    const drained = event(handle, "close");
    this.ended = Promise.race([this.exited, event(this.stdout, "close")])
      .then(() => waitAtMost(drained, EXIT_DRAIN_MS))
      .then(() => this.status());
  }

  static async start({ command, args = [], env, inheritEnv, cwd }: Command): Promise<Child> {
    const inherited = inheritEnv
      ? process.env
      : Object.fromEntries(INHERITED_ENV.map((name) => [name, process.env[name]]));
    try {
      const options = { cwd, env: { ...inherited, ...env }, detached: HAS_PROCESS_GROUPS, windowsHide: true };
      const handle = spawn(command, args, options);
      await once(handle, "spawn");
      return new Child(handle);
    } catch (error) {
      throw messages.cannotStart(command, causeOf(error));
    }
  }

  /** Closes its input, then asks it to terminate, then kills it. The last quarter of the time is for the kill. */
  async stop(limitMs: number): Promise<void> {
    this.stdin.end();
    await waitAtMost(this.exited, limitMs / 2);
    this.signal("SIGTERM");
    await waitAtMost(this.exited, limitMs / 4);
    this.kill();
    await waitAtMost(this.exited, limitMs / 4);
  }

  kill(): void {
    this.signal("SIGKILL");
    for (const stream of [this.stdin, this.stdout, this.stderr]) stream.destroy();
  }

  private signal(name: NodeJS.Signals): void {
    try {
      if (HAS_PROCESS_GROUPS) process.kill(-this.handle.pid!, name);
      else this.handle.kill(name);
    } catch {
      // The whole group has ended already.
    }
  }

  private status(): string {
    const { exitCode, signalCode } = this.handle;
    if (exitCode !== null) return messages.exitStatus(exitCode);
    return signalCode === null ? messages.outputClosed() : messages.exitSignal(signalCode);
  }
}
