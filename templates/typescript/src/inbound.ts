import { interruptible } from "./call.js";
import type { Callbacks } from "./callbacks.js";
import { causeOf, type McpError } from "./errors.js";
import { RELATED_TASK_KEY, RpcCode, SERVER_REQUESTS } from "./generated/constants.js";
import * as messages from "./generated/messages.js";
import type { RpcError } from "./generated/types.js";
import { type Input, isHandlerFailure } from "./input.js";
import { stringifyJson } from "./json.js";
import { at } from "./read.js";

/** The requests of a legacy server that are being answered. */
export class Inbound {
  private readonly running = new Map<unknown, { controller: AbortController; owner: number | undefined }>();

  constructor(
    private readonly input: Input,
    private readonly callbacks: Callbacks,
  ) {}

  get isBusy(): boolean {
    return this.running.size > 0;
  }

  /** Returns the text of the response, or nothing if it is no longer wanted. `owner` is the call on whose stream it came. */
  async respond(id: unknown, method: string, params: unknown, owner: number | undefined): Promise<string | undefined> {
    const controller = new AbortController();
    this.running.set(id, { controller, owner });
    let response: string;
    try {
      // The handler must not run inside the reader.
      await Promise.resolve();
      const answer = await interruptible(this.input.answer(method, params, controller.signal), controller.signal);
      response = stringifyJson({ jsonrpc: "2.0", id, result: withRelatedTask(answer, params) });
    } catch (error) {
      if (!controller.signal.aborted) this.callbacks.warn(causeOf(error));
      response = stringifyJson({ jsonrpc: "2.0", id, error: refusal(method, error) });
    }
    if (this.running.get(id)?.controller === controller) this.running.delete(id);
    return controller.signal.aborted ? undefined : response;
  }

  cancel(id: unknown): void {
    this.running.get(id)?.controller.abort();
    this.running.delete(id);
  }

  /** Once a call's stream is dropped, the server can no longer withdraw what it asked there. */
  cancelOwnedBy(call: number): void {
    for (const [id, { owner }] of this.running) if (owner === call) this.cancel(id);
  }

  cancelAll(): void {
    for (const id of this.running.keys()) this.cancel(id);
  }
}

function withRelatedTask(answer: object, params: unknown): object {
  const task = at(params, ["_meta", RELATED_TASK_KEY]);
  if (task === undefined) return answer;
  return { ...answer, _meta: { ...(at(answer, ["_meta"]) as object), [RELATED_TASK_KEY]: task } };
}

function refusal(method: string, error: unknown): RpcError {
  if (isHandlerFailure(error)) return { code: RpcCode.internalError, message: messages.handlerFailedForServer() };
  const { kind, message } = error as McpError;
  // A mode that the client did not announce is a fault of the params.
  const isParams = kind === "invalid_response" || method === SERVER_REQUESTS.elicit;
  return { code: isParams ? RpcCode.invalidParams : RpcCode.methodNotFound, message };
}
