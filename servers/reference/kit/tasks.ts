import { once } from "node:events";
import { legacyAsker } from "./asking.ts";
import type { Context } from "./context.ts";
import type { JsonObject } from "./json.ts";
import type { Server } from "./server.ts";
import { Task } from "./task.ts";

export interface TaskOptions {
  /** How long a task is kept, from its creation. */
  ttlMs?: number;
  pollIntervalMs?: number;
  maxTasks?: number;
}

type Named = { taskId: string };

/** Runs tool calls as tasks, in both eras. A task exists only for the caller who started it. */
export class Tasks {
  private readonly tasks = new Map<string, Task>();
  private readonly extension: string;

  constructor(
    private readonly server: Server,
    private readonly options: TaskOptions,
  ) {
    this.extension = server.protocol.text("tasksExtension");
    server.register<Named>("pollTask", ({ taskId }, context) => this.find(taskId, context).details());
    server.register<Named>("pollLegacyTask", ({ taskId }, context) => this.find(taskId, context).summary("legacy"));
    server.register<Named>("fetchLegacyTaskResult", ({ taskId }, context) =>
      this.legacyResult(this.find(taskId, context), context),
    );
    server.register<Named & { inputResponses: JsonObject }>(
      "provideTaskInput",
      ({ taskId, inputResponses }, context) => {
        this.find(taskId, context).provide(inputResponses);
        return {};
      },
    );
    server.register<Named>("cancelTask", ({ taskId }, context) => {
      this.find(taskId, context).setStatus("cancelled");
      return {};
    });
    server.register<Named>("cancelLegacyTask", ({ taskId }, context) => {
      const task = this.find(taskId, context);
      if (task.isOver) throw server.protocol.error("invalidParams", "The task has ended already");
      task.setStatus("cancelled");
      return task.summary("legacy");
    });
  }

  /** Starts `work`, and returns the result that hands its task to the client. */
  start(context: Context, work: (context: Context) => object | Promise<object>): JsonObject {
    const { ttlMs = 600_000, pollIntervalMs = 500, maxTasks = 1000 } = this.options;
    const { era, caller, channel } = context;
    if (era === "modern") context.requireExtension(this.extension);
    this.dropExpired();
    if (this.tasks.size >= maxTasks)
      throw this.server.protocol.error("internalError", "Too many tasks; try again later");
    const task = new Task({ caller, ttlMs, pollIntervalMs });
    this.tasks.set(task.id, task);
    task.on("change", () => {
      if (era === "modern") return this.server.broadcasts.publish("taskChanged", task.details());
      const method = this.server.protocol.notification("legacyTaskChanged");
      channel.session?.push?.({ jsonrpc: "2.0", method, params: task.summary(era) });
    });
    const created = task.summary(era);
    void this.run(task, () => work(context.forTask(task.signal, task.ask)));
    return era === "modern" ? { resultType: "task", ...created } : { task: created };
  }

  /** The ids, among those asked for, that the caller may listen to. */
  visible(taskIds: string[], context: Context): string[] {
    context.requireExtension(this.extension);
    return taskIds.filter((id) => this.tasks.has(id) && this.tasks.get(id)!.terms.caller === context.caller);
  }

  private async run(task: Task, work: () => object | Promise<object>): Promise<void> {
    try {
      task.result = (await work()) as JsonObject;
      task.setStatus("completed");
    } catch (error) {
      if (task.isOver) return;
      task.error = this.server.asRpcError(error, "task");
      task.setStatus("failed");
    }
  }

  /** Blocks until the task ends. Its requests for input go out on the stream of this request. */
  private async legacyResult(task: Task, { channel, signal }: Context): Promise<JsonObject> {
    const { protocol } = this.server;
    const _meta = { [protocol.text("relatedTaskKey")]: { taskId: task.id } };
    const ask = legacyAsker(protocol, channel, AbortSignal.any([signal, task.signal]), _meta);
    while (!task.isOver) {
      if (task.status === "input_required") task.provide(await ask(task.openRequests));
      else await once(task, "change", { signal });
    }
    if (task.status === "completed") return { ...task.result, _meta };
    throw task.error ?? protocol.error("invalidParams", "The task was cancelled");
  }

  private find(taskId: string, context: Context): Task {
    if (context.era === "modern") context.requireExtension(this.extension);
    this.dropExpired();
    const task = this.tasks.get(taskId);
    if (task && task.terms.caller === context.caller) return task;
    throw this.server.protocol.error("invalidParams", "There is no such task, or it has expired");
  }

  /** All tasks are kept equally long, so the oldest expire first. */
  private dropExpired(): void {
    for (const task of this.tasks.values()) {
      if (Date.now() - task.createdAt.getTime() < task.terms.ttlMs) return;
      task.setStatus("cancelled");
      this.tasks.delete(task.id);
    }
  }
}
