import type { CallOptions } from "./call.js";
import { causeOf } from "./errors.js";
import { decideCacheRead, decideCacheWrite } from "./generated/decisions.js";
import * as messages from "./generated/messages.js";
import type { CacheScope } from "./generated/types.js";
import { splitCredentials } from "./headers.js";
import { parseJson, stringifyJson } from "./json.js";
import type { Operation, Params } from "./operation.js";
import type { Answer } from "./rounds.js";

interface Entry {
  operation: Operation<unknown>;
  /** The result as JSON, so that no caller can change it for the next. */
  text: string;
  expires: number;
  shared: boolean;
  credentials: string;
}

/** Results that a modern server lets the client keep for a while. */
export class Cache {
  private readonly entries = new Map<string, Entry>();
  private size = 0;
  /** The requests that are out, with whether a change notice has overtaken each. */
  private readonly fetching = new Set<{ operation: Operation<unknown>; overtaken: boolean }>();

  constructor(private readonly limit: number) {}

  /** Returns the result, from the cache or from `load`. One that `read` refuses is not kept. */
  async fetch<Result>(
    operation: Operation<Result>,
    params: Params,
    options: CallOptions,
    load: () => Promise<Answer>,
    read: (raw: unknown) => Result,
  ): Promise<Result> {
    const { credentials, others } = splitCredentials(options.headers);
    const key = keyOf(operation, params, options, others);
    const entry = this.entries.get(key);
    if (entry) {
      const fresh = !options.refresh && performance.now() < entry.expires;
      const facts = { fresh, shared: entry.shared, sameCredentials: entry.credentials === credentials };
      if (decideCacheRead(facts) === "serve") return read(parseJson(entry.text));
      this.remove(key);
    }

    const request = { operation, overtaken: false };
    this.fetching.add(request);
    try {
      const { raw, hadRounds } = await load();
      const result = read(raw);
      const { ttlMs = 0, cacheScope } = (raw ?? {}) as { ttlMs?: number; cacheScope?: CacheScope };
      if (decideCacheWrite({ hasTtl: ttlMs > 0, hadRounds, overtaken: request.overtaken }) === "keep") {
        const expires = performance.now() + Number(ttlMs);
        this.add(key, { operation, text: stringifyJson(raw), expires, shared: cacheScope === "public", credentials });
      }
      return result;
    } catch (error) {
      // The cursor may have come from a cached page that no longer holds.
      if (params.cursor !== undefined) this.clear((cached) => cached === operation);
      throw error;
    } finally {
      this.fetching.delete(request);
    }
  }

  clear(isAffected: (operation: Operation<unknown>) => boolean): void {
    for (const [key, { operation }] of this.entries) if (isAffected(operation)) this.remove(key);
    for (const request of this.fetching) request.overtaken ||= isAffected(request.operation);
  }

  private add(key: string, entry: Entry): void {
    this.remove(key);
    if (key.length + entry.text.length > this.limit) return;
    this.entries.set(key, entry);
    this.size += key.length + entry.text.length;
    for (const oldest of this.entries.keys()) {
      if (this.size <= this.limit) break;
      this.remove(oldest);
    }
  }

  private remove(key: string): void {
    const entry = this.entries.get(key);
    if (entry) this.size -= key.length + entry.text.length;
    this.entries.delete(key);
  }
}

function keyOf({ method }: Operation<unknown>, params: Params, { meta }: CallOptions, headers: string): string {
  try {
    return stringifyJson([method, params, meta, headers]);
  } catch (error) {
    throw messages.badParams(method, causeOf(error));
  }
}
