import { type Call, whileWanted } from "./call.js";
import { McpError } from "./errors.js";
import { MIN_POLL_INTERVAL_MS } from "./generated/constants.js";
import { classifyTaskPhase, decideTask } from "./generated/decisions.js";
import { readCallToolResult } from "./generated/decoders.js";
import * as messages from "./generated/messages.js";
import * as operations from "./generated/operations.js";
import type { CallToolResult, DetailedTask, LegacyTask, Task } from "./generated/types.js";
import { decode } from "./result.js";
import { answerAll } from "./rounds.js";
import type { Session } from "./session.js";

export function fromLegacy({ ttl, pollInterval, ...task }: LegacyTask): Task {
  return { ...task, ttlMs: ttl, pollIntervalMs: pollInterval };
}

/** One wait for one task. */
interface Watch {
  taskId: string;
  /** Aborts when a notification says that the task has changed since the last poll began. */
  changed: AbortController;
  listening: boolean;
}

/** Follows tasks to their end, in both eras. */
export class Tasks {
  private readonly watches = new Set<Watch>();

  constructor(private readonly session: Session) {}

  async get(taskId: string, { options, interrupt }: Call): Promise<DetailedTask> {
    const call = followUp({ options, interrupt });
    if (this.session.server.era === "modern") return this.session.invoke(operations.pollTask, { taskId }, call);
    return fromLegacy(await this.session.invoke(operations.pollLegacyTask, { taskId }, call));
  }

  /** Waits for the task of a call. If the caller gives up, nobody else has its id, so the task is cancelled. */
  async awaitOwn(task: Task, call: Call): Promise<CallToolResult> {
    try {
      return await this.wait(task.taskId, task, call);
    } catch (error) {
      if (call.interrupt?.aborted)
        this.session.sendAndForget(operations.cancelTask, { taskId: task.taskId }, followUp(call));
      throw error;
    }
  }

  /** `seed` is the state that came with the task's creation. */
  async wait(taskId: string, seed: Task | undefined, call: Call): Promise<CallToolResult> {
    const watch = { taskId, changed: new AbortController(), listening: false };
    this.watches.add(watch);
    try {
      return await whileWanted([], (waiting) => this.follow(watch, seed, call, waiting));
    } catch (error) {
      // The error may be shared with other calls, so the id goes on a copy.
      throw error instanceof McpError ? error.with({ taskId }) : error;
    } finally {
      this.watches.delete(watch);
    }
  }

  onChanged(taskId: unknown): void {
    for (const watch of this.watches) if (watch.taskId === taskId) watch.changed.abort();
  }

  private async follow(
    watch: Watch,
    seed: Task | undefined,
    call: Call,
    waiting: AbortSignal,
  ): Promise<CallToolResult> {
    const { session } = this;
    const { taskId } = watch;
    const answered = new Set<string>();
    const poll = (): Promise<DetailedTask> => {
      watch.changed = new AbortController();
      return this.get(taskId, call);
    };
    for (let task: DetailedTask = seed ?? (await poll()); ; task = await poll()) {
      const requests = Object.entries(task.inputRequests ?? {}).filter(([key]) => !answered.has(key));
      const modern = session.server.era === "modern";
      const phase = classifyTaskPhase(task.status);
      switch (decideTask({ phase, modern, polled: task !== seed, unanswered: requests.length > 0 })) {
        case "fetchResult":
          return this.fetchLegacyResult(taskId, call);
        case "returnResult":
          if (!task.result) throw messages.malformed(operations.pollTask.method, messages.noTaskResult());
          return decode(operations.pollTask.method, readCallToolResult, task.result);
        case "raise": {
          const cause = task.error ?? { message: task.statusMessage ?? "" };
          const { message, code, data } = session.rpc.withoutSecrets(cause, call);
          throw messages.taskFailed(taskId, task.status, message, { code, data });
        }
        case "answerAndUpdate": {
          const inputResponses = await answerAll(session, requests, call);
          await session.invoke(operations.provideTaskInput, { taskId, inputResponses }, followUp(call));
          for (const [key] of requests) answered.add(key);
          break;
        }
        case "waitThenPoll": {
          if (modern) this.listen(watch, call, waiting);
          const interval = Math.max(
            Number(task.pollIntervalMs ?? session.settings.pollIntervalMs),
            MIN_POLL_INTERVAL_MS,
          );
          await session.pause(interval, call.interrupt, watch.changed.signal);
          break;
        }
        case "pollNow":
          break;
      }
    }
  }

  /** Asks for the task's notifications, once. They only hasten the next poll, so any failure is ignored. */
  private listen(watch: Watch, { options }: Call, waiting: AbortSignal): void {
    if (watch.listening) return;
    watch.listening = true;
    // The task may have changed before the stream opened.
    const onAcknowledged = (): void => watch.changed.abort();
    this.session
      .listen({ taskIds: [watch.taskId] }, followUp({ options, interrupt: waiting }), onAcknowledged)
      .catch(() => {});
  }

  private async fetchLegacyResult(taskId: string, call: Call): Promise<CallToolResult> {
    const operation = operations.fetchLegacyTaskResult;
    try {
      return decode(
        operation.method,
        readCallToolResult,
        await this.session.exchange(operation, { taskId }, followUp(call)),
      );
    } catch (error) {
      if (!(error instanceof McpError) || error.kind !== "rpc") throw error;
      throw messages.taskFailed(taskId, "failed", error.message, error);
    }
  }
}

/** A request about a task has the call's headers, timeout and cancellation, but not its progress or metadata. */
function followUp({ options: { headers, timeoutMs }, interrupt }: Call): Call {
  return { options: { headers, timeoutMs }, interrupt };
}
