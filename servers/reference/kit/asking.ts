/** The two ways in which a request that is still running asks its client for input. */
import { createHash, createHmac, randomUUID, timingSafeEqual } from "node:crypto";
import { isObject, type JsonObject, parseJson, stringifyJson } from "./json.ts";
import type { Message } from "./message.ts";
import { type Protocol, RpcError } from "./protocol.ts";
import { aborted, type Channel } from "./session.ts";

export interface InputRequest {
  method: string;
  params?: JsonObject;
}

/** Returns the answers, under the keys of the requests. */
export type Asker = (requests: Record<string, InputRequest>) => Promise<Record<string, unknown>>;

/** Ends a modern request's round. The handler runs again from its start when the answers come. */
export class InputRequired {
  constructor(readonly result: JsonObject) {}
}

interface State {
  expires: number;
  answers: JsonObject;
  asked: string[];
}

/** Multi round-trip requests. All that they need between rounds is in the signed state, so any instance can go on. */
export class Rounds {
  constructor(
    private readonly protocol: Protocol,
    private readonly key: Uint8Array | string,
    private readonly ttlMs: number,
  ) {}

  /** Throws unless the request's state, if it has any, is ours, fresh, and for this caller and this request. */
  askerFor({ method, params = {} }: Message, caller: string | undefined): Asker {
    const { _meta, requestState, inputResponses, ...own } = params;
    const sign = (payload: string): Buffer => {
      const request = createHash("sha256")
        .update(stringifyJson([caller ?? null, method, sorted(own)]))
        .digest();
      return createHmac("sha256", this.key).update(request).update(payload).digest();
    };
    const state = typeof requestState === "string" ? this.open(requestState, sign) : undefined;
    const given = Object.entries(isObject(inputResponses) ? inputResponses : {});
    const answers = { ...state?.answers, ...Object.fromEntries(given.filter(([key]) => state?.asked.includes(key))) };

    return async (requests) => {
      const missing = Object.entries(requests).filter(([key]) => !Object.hasOwn(answers, key));
      if (missing.length === 0) return answers;
      const next: State = { expires: Date.now() + this.ttlMs, answers, asked: missing.map(([key]) => key) };
      const payload = Buffer.from(stringifyJson(next)).toString("base64url");
      throw new InputRequired({
        resultType: "input_required",
        inputRequests: Object.fromEntries(missing),
        requestState: `${payload}.${sign(payload).toString("base64url")}`,
      });
    };
  }

  private open(text: string, sign: (payload: string) => Buffer): State {
    const [payload = ""] = text.split(".");
    const expected = Buffer.from(`${payload}.${sign(payload).toString("base64url")}`);
    const given = Buffer.from(text);
    if (given.length !== expected.length || !timingSafeEqual(given, expected)) {
      throw this.protocol.error("invalidParams", "The request state is not valid for this request");
    }
    const state = parseJson(Buffer.from(payload, "base64url").toString()) as State;
    if (state.expires < Date.now()) throw this.protocol.error("invalidParams", "The request state has expired");
    return state;
  }
}

/** The same value with its keys in order, since a client may write them in another order in each round. */
function sorted(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(sorted);
  if (!isObject(value)) return value;
  return {
    members: Object.keys(value)
      .sort()
      .map((key) => [key, sorted(value[key])]),
  };
}

/** Asks a legacy client with requests of the server's own. `meta` goes into each. */
export function legacyAsker(protocol: Protocol, channel: Channel, signal: AbortSignal, meta?: JsonObject): Asker {
  const { asked } = channel.session!;
  const ask = async ({ method, params }: InputRequest): Promise<unknown> => {
    const id = randomUUID();
    const response = new Promise<Message>((resolve) => asked.set(id, resolve));
    const visit = params?.mode === "url" && { elicitationId: id };
    channel.send({ jsonrpc: "2.0", id, method, params: { ...params, ...visit, _meta: meta } });
    const answer = await Promise.race([response, aborted(signal)]);
    asked.delete(id);
    if (!answer) {
      channel.send({ jsonrpc: "2.0", method: protocol.notification("cancelled"), params: { requestId: id } });
      throw signal.reason;
    }
    if (answer.error)
      throw new RpcError(protocol.code("internalError"), `The client refused ${method}: ${answer.error.message}`);
    return answer.result;
  };
  return async (requests) => {
    const answers: Record<string, unknown> = {};
    for (const [key, request] of Object.entries(requests)) answers[key] = await ask(request);
    return answers;
  };
}
