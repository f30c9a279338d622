import { causeOf, McpError } from "./errors.js";
import { FEATURES, ROOT_SCHEME, SERVER_REQUESTS, TASKS_EXTENSION } from "./generated/constants.js";
import { decideInput, type InputKind } from "./generated/decisions.js";
import * as decoders from "./generated/decoders.js";
import * as messages from "./generated/messages.js";
import type { Settings } from "./generated/options.js";
import type * as types from "./generated/types.js";
import { isObject } from "./json.js";
import type { Reader } from "./read.js";

/** What a handler gets beside the request. */
export interface HandlerContext {
  /** Aborts when the answer is no longer wanted. */
  signal: AbortSignal;
}

export type Handler<Params, Result> = (params: Params, context: HandlerContext) => Result | Promise<Result>;

const OPTIONS = { roots: "roots", form: "elicitation", url: "urlElicitation", sampling: "sampling" } as const;

/** Answers a server's requests for input, in a round, in a task or on a legacy connection alike. */
export class Input {
  private roots: types.Root[] | undefined;

  constructor(private readonly settings: Settings) {
    this.roots = settings.roots && checkRoots(settings.roots);
  }

  setRoots(roots: types.Root[]): void {
    if (!this.roots) throw messages.rootsNotOffered();
    this.roots = checkRoots(roots);
  }

  /** Whether a legacy server may have anything to ask. */
  get answersAnything(): boolean {
    return Object.values(this.capabilities(false)).some(Boolean);
  }

  capabilities(modern: boolean): types.ClientCapabilities {
    const { elicitation, urlElicitation, sampling, samplingTools } = this.settings;
    return {
      roots: this.roots && (modern ? {} : { listChanged: true }),
      elicitation: (elicitation || urlElicitation) && { form: elicitation && {}, url: urlElicitation && {} },
      sampling: sampling && { tools: samplingTools ? {} : undefined },
      extensions: modern ? { [TASKS_EXTENSION]: {} } : undefined,
    };
  }

  /** Answers the requests one after another, so that a user sees one question at a time. */
  async answerAll(requests: [key: string, request: unknown][], signal: AbortSignal): Promise<Record<string, object>> {
    const answers: [string, object][] = [];
    for (const [key, request] of requests) {
      signal.throwIfAborted();
      const { method, params } = request as { method?: unknown; params?: unknown };
      answers.push([key, await this.answer(`${method}`, params ?? {}, signal)]);
    }
    return Object.fromEntries(answers);
  }

  /** Throws an McpError: `input_unavailable`, or `invalid_response` for malformed params. */
  async answer(method: string, params: unknown, signal: AbortSignal): Promise<object> {
    const kind = classify(method, params);
    const option = kind === "other" ? undefined : OPTIONS[kind];
    const hasHandler = option !== undefined && Boolean(this.settings[option]);
    switch (decideInput({ kind, hasHandler, samplingExists: FEATURES.sampling })) {
      case "failUnknown":
        throw messages.inputUnknown(method);
      case "failSampling":
        throw messages.samplingUnsupported();
      case "failNoHandler":
        throw messages.inputUnavailable(method, option!);
      case "answer":
        return this.run(kind, new Question(method, params, signal));
    }
  }

  private async run(kind: InputKind, question: Question): Promise<object> {
    const { elicitation, urlElicitation, sampling, samplingTools } = this.settings;
    switch (kind) {
      case "form": {
        const form = question.read(decoders.readElicitRequestFormParams);
        return withDefaults(form, await question.ask(elicitation!, form, decoders.readElicitResult));
      }
      case "url":
        return question.ask(
          urlElicitation!,
          question.read(decoders.readElicitRequestUrlParams),
          decoders.readElicitResult,
        );
      case "sampling": {
        const conversation = question.read(decoders.readCreateMessageRequestParams);
        if (conversation.tools && !samplingTools) throw messages.inputUnavailable(question.method, "samplingTools");
        return question.ask(sampling!, conversation, decoders.readCreateMessageResult);
      }
      default:
        return { roots: this.roots! } satisfies types.ListRootsResult;
    }
  }
}

class Question {
  constructor(
    readonly method: string,
    private readonly params: unknown,
    private readonly signal: AbortSignal,
  ) {}

  read<Params>(read: Reader<Params>): Params {
    try {
      return read(this.params, "params");
    } catch (error) {
      throw messages.malformed(this.method, causeOf(error));
    }
  }

  async ask<Params, Result>(handler: Handler<Params, Result>, params: Params, check: Reader<Result>): Promise<Result> {
    try {
      return check({ ...(await handler(params, { signal: this.signal })) }, "the answer");
    } catch (error) {
      throw Object.assign(messages.handlerFailed(this.method, causeOf(error)), { cause: error });
    }
  }
}

/** Whether the error is a handler's own failure, whose details are not for the server. */
export function isHandlerFailure(error: unknown): boolean {
  return !(error instanceof McpError) || "cause" in error;
}

function classify(method: string, params: unknown): InputKind {
  if (method === SERVER_REQUESTS.listRoots) return "roots";
  if (method === SERVER_REQUESTS.createMessage) return "sampling";
  if (method !== SERVER_REQUESTS.elicit) return "other";
  const mode = (isObject(params) && params.mode) || "form";
  return mode === "form" || mode === "url" ? mode : "other";
}

function withDefaults(
  { requestedSchema }: types.ElicitRequestFormParams,
  answer: types.ElicitResult,
): types.ElicitResult {
  if (answer.action !== "accept") return answer;
  const fields = Object.entries(requestedSchema.properties);
  const defaults = fields.flatMap(([name, field]) => ("default" in field ? [[name, field.default]] : []));
  const given = Object.entries(answer.content ?? {}).filter(([, value]) => value !== undefined);
  return { ...answer, content: Object.fromEntries([...defaults, ...given]) };
}

function checkRoots(roots: types.Root[]): types.Root[] {
  const bad = roots.find(({ uri }) => !uri.startsWith(ROOT_SCHEME));
  if (bad) throw messages.badRoot(bad.uri);
  return [...roots];
}
