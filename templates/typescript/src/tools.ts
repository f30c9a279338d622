import type { Call } from "./call.js";
import { causeOf, McpError } from "./errors.js";
import { LEGACY_TOOL_TASKS, RpcCode } from "./generated/constants.js";
import { decideLegacyTask, decideOutput, decideToolError } from "./generated/decisions.js";
import { readCallToolResult, readCreateTaskResult, readLegacyCreateTaskResult } from "./generated/decoders.js";
import * as messages from "./generated/messages.js";
import { callTool } from "./generated/operations.js";
import type { CallToolResult, ToolStart } from "./generated/types.js";
import type { Params } from "./operation.js";
import { compileValidator } from "./output.js";
import { mirror } from "./param-headers.js";
import { at, isSet } from "./read.js";
import { decode } from "./result.js";
import { converse } from "./rounds.js";
import type { Session } from "./session.js";
import { fromLegacy, type Tasks } from "./tasks.js";
import type { Definition, ToolIndex } from "./tool-index.js";

/** Everything that a tool call involves beyond a plain request. */
export class Tools {
  constructor(
    private readonly session: Session,
    private readonly index: ToolIndex,
    private readonly tasks: Tasks,
    /** Drops what the client knows of the tools, after a sign that it is out of date. */
    private readonly forget: () => void,
  ) {}

  /** With `wantsHandle`, a task is returned instead of awaited. */
  async call(params: Params, call: Call, wantsHandle: boolean): Promise<ToolStart> {
    const name = params.name as string;
    for (let relisted = false; ; relisted = true) {
      const definition = this.index.known(name, call) ?? (await this.index.load(name, call));
      let start: ToolStart;
      try {
        start = await this.send(params, call, definition, wantsHandle);
      } catch (error) {
        const headerMismatch = error instanceof McpError && error.code === RpcCode.headerMismatch;
        if (decideToolError({ headerMismatch, relisted }) === "report") throw error;
        this.forget();
        continue;
      }
      if (start.task && wantsHandle) return start;
      const result = start.result ?? (await this.tasks.awaitOwn(start.task!, call));
      const enabled = this.session.settings.outputValidation !== "off";
      const facts = { enabled, hasSchema: definition?.outputSchema !== undefined, isError: result.isError === true };
      if (decideOutput(facts) === "check") await this.checkOutput(name, definition!, result);
      return { result };
    }
  }

  private async send(
    params: Params,
    call: Call,
    definition: Definition | undefined,
    wantsHandle: boolean,
  ): Promise<ToolStart> {
    const { era, capabilities } = this.session.server;
    const serverAllows = era === "legacy" && isSet(at(capabilities?.tasks, LEGACY_TOOL_TASKS));
    const asksForTask =
      decideLegacyTask({ serverAllows, need: definition?.taskNeed ?? "never", wantsHandle }) === "askForTask";
    const toolCall: Call = {
      options: call.options,
      interrupt: call.interrupt,
      repeatable: definition?.repeatable,
      mirrored: definition?.headers && mirror(definition.headers, params.arguments),
    };
    const { raw, isTask } = await converse(
      this.session,
      callTool,
      asksForTask ? { ...params, task: {} } : params,
      toolCall,
    );
    const { method } = callTool;
    if (isTask) return { task: decode(method, readCreateTaskResult, raw) };
    if (asksForTask && isSet(at(raw, ["task"])))
      return { task: fromLegacy(decode(method, readLegacyCreateTaskResult, raw).task) };
    return { result: decode(method, readCallToolResult, raw) };
  }

  private async checkOutput(name: string, definition: Definition, result: CallToolResult): Promise<void> {
    const { callbacks, settings } = this.session;
    definition.validator ??= compileValidator(definition.outputSchema!).catch((error: unknown) => {
      callbacks.warn(messages.schemaUnusable(name, causeOf(error)));
      return undefined;
    });
    const validate = await definition.validator;
    if (!validate) return;
    const problem =
      result.structuredContent === undefined ? messages.noStructuredContent() : validate(result.structuredContent);
    if (problem === undefined) return;
    const error = messages.outputMismatch(name, problem, { result });
    if (settings.outputValidation === "warn") return callbacks.warn(error.message);
    this.forget();
    throw error;
  }
}
