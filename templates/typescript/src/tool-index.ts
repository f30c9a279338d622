import { type Call, type CallOptions, interruptible, waitAtMost } from "./call.js";
import { causeOf, McpError } from "./errors.js";
import { MAX_TOOL_SCOPES } from "./generated/constants.js";
import { classifyTaskNeed, type TaskNeed } from "./generated/decisions.js";
import * as messages from "./generated/messages.js";
import { listTools } from "./generated/operations.js";
import type { ListToolsResult, Tool } from "./generated/types.js";
import { splitCredentials } from "./headers.js";
import type { JsonObject } from "./json.js";
import type { Validator } from "./output.js";
import { findParamHeaders, type ParamHeaders } from "./param-headers.js";
import type { Session } from "./session.js";

/** What a call needs to know of its tool. */
export interface Definition {
  repeatable: boolean;
  taskNeed: TaskNeed;
  headers: ParamHeaders | undefined;
  outputSchema: JsonObject | undefined;
  /** Compiled on first use. It resolves to nothing if the schema is unusable. */
  validator?: Promise<Validator | undefined>;
}

interface Scope {
  definitions: Map<string, Definition>;
  loading?: Promise<unknown>;
}

/** The tools that the client has seen listed, kept apart for each set of per-call credentials. */
export class ToolIndex {
  private readonly scopes = new Map<string, Scope>();

  constructor(
    private readonly session: Session,
    private readonly listAll: (options: CallOptions) => Promise<unknown>,
  ) {}

  known(name: string, { options }: Call): Definition | undefined {
    return this.scope(options).definitions.get(name);
  }

  /** Lists the tools, unless that has been tried. A list that fails or is slow does not stop the call. */
  async load(name: string, { options, interrupt }: Call): Promise<Definition | undefined> {
    const scope = this.scope(options);
    if (!this.session.offers(listTools)) return undefined;
    scope.loading ??= waitAtMost(
      this.listAll({ headers: options.headers }).catch((error: unknown) => this.warnOf(error)),
      this.session.settings.backgroundWaitMs,
    );
    await interruptible(scope.loading, interrupt);
    return scope.definitions.get(name);
  }

  /** Learns from a page of tools, and takes out those whose headers are invalid. */
  async learn({ options }: Call, fetchPage: () => Promise<ListToolsResult>): Promise<ListToolsResult> {
    // A page that a change notice overtakes goes to a scope that is no longer used.
    const { definitions } = this.scope(options);
    const page = await fetchPage();
    page.tools = page.tools.filter((tool) => {
      const headers = this.session.mirrorsHeaders ? findParamHeaders(tool.inputSchema) : undefined;
      if (typeof headers === "string") this.session.callbacks.warn(messages.toolLeftOut(tool.name, headers));
      else definitions.set(tool.name, define(tool, headers));
      return typeof headers !== "string";
    });
    return page;
  }

  clear(): void {
    this.scopes.clear();
  }

  private scope({ headers }: CallOptions): Scope {
    const key = headers ? splitCredentials(headers).credentials : "";
    let scope = this.scopes.get(key);
    if (!scope) {
      if (this.scopes.size >= MAX_TOOL_SCOPES) this.scopes.delete(this.scopes.keys().next().value!);
      this.scopes.set(key, (scope = { definitions: new Map() }));
    }
    return scope;
  }

  private warnOf(error: unknown): void {
    // The call itself reports these.
    if (error instanceof McpError && (error.kind === "closed" || error.kind === "config")) return;
    this.session.callbacks.warn(messages.toolsNotLoaded(causeOf(error)));
  }
}

function define({ annotations, execution, outputSchema }: Tool, headers: ParamHeaders | undefined): Definition {
  return {
    repeatable: annotations?.readOnlyHint === true || annotations?.idempotentHint === true,
    taskNeed: classifyTaskNeed(execution?.taskSupport ?? ""),
    headers: headers?.size ? headers : undefined,
    outputSchema,
  };
}
