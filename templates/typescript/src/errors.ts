import type { RetryLoss } from "./generated/decisions.js";
import type { ErrorKind } from "./generated/error-kind.js";
import type { CallToolResult } from "./generated/types.js";
import type { JsonValue } from "./json.js";

export interface ErrorDetails {
  /** The JSON-RPC error code. */
  code?: number;
  /** The JSON-RPC error data. */
  data?: JsonValue;
  /** The HTTP status. */
  status?: number;
  /** The HTTP reply's headers, in lower case, without those that hold secrets. */
  headers?: Record<string, string>;
  /** The start of the HTTP reply's body. */
  body?: string;
  /** The task that was being waited for. It may still be running. */
  taskId?: string;
  /** The tool's result, if its output schema is the cause. */
  result?: CallToolResult;
}

/** Every failure of the client. `kind` says which. */
export class McpError extends Error implements ErrorDetails {
  override readonly name = "McpError";
  declare readonly code?: number;
  declare readonly data?: JsonValue;
  declare readonly status?: number;
  declare readonly headers?: Record<string, string>;
  declare readonly body?: string;
  declare readonly taskId?: string;
  declare readonly result?: CallToolResult;

  constructor(
    readonly kind: ErrorKind,
    message: string,
    details: ErrorDetails = {},
  ) {
    super(message);
    for (const key of ["code", "data", "status", "headers", "body", "taskId", "result"] as const) {
      if (details[key] !== undefined) Object.assign(this, { [key]: details[key] });
    }
  }

  /** @internal A copy with more details. */
  with(details: ErrorDetails): McpError {
    const copy = new McpError(this.kind, this.message, { ...this, ...details });
    return "cause" in this ? Object.assign(copy, { cause: this.cause }) : copy;
  }
}

/** A request that ended without a response. The retry table decides what the caller sees. */
export class Lost {
  constructor(
    readonly loss: RetryLoss,
    readonly error: McpError,
    readonly retryAfterMs?: number,
  ) {}
}

export type Failure = McpError | Lost;

export function errorOf(failure: unknown): unknown {
  return failure instanceof Lost ? failure.error : failure;
}

export function causeOf(error: unknown): string {
  // A connection that fails on several addresses gives an AggregateError with no message.
  if (error instanceof AggregateError) return error.errors.map(causeOf).join("; ");
  if (!(error instanceof Error)) return String(error);
  // `fetch` says only that it failed, and keeps the reason in `cause`.
  return error instanceof TypeError && error.cause ? causeOf(error.cause) : error.message;
}
