import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import type { InputRequest } from "./asking.ts";
import type { JsonObject } from "./json.ts";
import type { RpcError } from "./protocol.ts";

export interface TaskTerms {
  caller: string | undefined;
  ttlMs: number;
  pollIntervalMs: number;
}

/** The state of one task. It emits `change` whenever that changes. */
export class Task extends EventEmitter {
  /** 122 random bits, since the id alone finds a task where there is no authorization. */
  readonly id = randomUUID();
  readonly createdAt = new Date();
  status = "working";
  result: JsonObject | undefined;
  error: RpcError | undefined;
  private updatedAt = this.createdAt;
  private readonly stop = new AbortController();
  readonly signal = this.stop.signal;
  private open: Record<string, InputRequest> = {};
  private readonly answers: JsonObject = {};

  constructor(readonly terms: TaskTerms) {
    super();
    this.setMaxListeners(0);
  }

  get isOver(): boolean {
    return this.signal.aborted;
  }

  setStatus(status: string): void {
    if (this.isOver) return;
    this.status = status;
    this.updatedAt = new Date();
    if (status !== "working" && status !== "input_required") this.stop.abort();
    this.emit("change");
  }

  /** Shows the requests to whoever polls, and waits until all are answered. */
  readonly ask = async (requests: Record<string, InputRequest>): Promise<JsonObject> => {
    this.open = Object.fromEntries(Object.entries(requests).filter(([key]) => !Object.hasOwn(this.answers, key)));
    if (Object.keys(this.open).length > 0) this.setStatus("input_required");
    while (this.status === "input_required") await once(this, "change");
    this.signal.throwIfAborted();
    return this.answers;
  };

  get openRequests(): Record<string, InputRequest> {
    return this.status === "input_required" ? this.open : {};
  }

  /** Answers to keys that are not open are ignored. */
  provide(responses: JsonObject): void {
    for (const key of Object.keys(responses).filter((given) => Object.hasOwn(this.open, given))) {
      this.answers[key] = responses[key];
      delete this.open[key];
    }
    if (this.status === "input_required" && Object.keys(this.open).length === 0) this.setStatus("working");
  }

  summary(era: "legacy" | "modern"): JsonObject {
    const { ttlMs, pollIntervalMs } = this.terms;
    return {
      taskId: this.id,
      status: this.status,
      statusMessage: this.error?.message,
      createdAt: this.createdAt.toISOString(),
      lastUpdatedAt: this.updatedAt.toISOString(),
      ...(era === "modern" ? { ttlMs, pollIntervalMs } : { ttl: ttlMs, pollInterval: pollIntervalMs }),
    };
  }

  details(): JsonObject {
    const { status, result, error } = this;
    return {
      ...this.summary("modern"),
      inputRequests: status === "input_required" ? this.open : undefined,
      result: status === "completed" ? { resultType: "complete", ...result } : undefined,
      error: status === "failed" ? { code: error!.code, message: error!.message, data: error!.data } : undefined,
    };
  }
}
