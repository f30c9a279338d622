import { causeOf } from "./errors.js";
import { MODERN_VERSION, PROGRESS_TOKEN_KEY } from "./generated/constants.js";
import * as messages from "./generated/messages.js";
import type { ClientCapabilities, Implementation, LoggingLevel, RequestMeta } from "./generated/types.js";
import { type JsonObject, stringifyJson } from "./json.js";
import type { Params } from "./operation.js";

/** The terms on which requests are written: an era, a version, and a session or a `_meta`. */
export class Link {
  /** Set by the HTTP transport from the reply to initialize. */
  sessionId: string | undefined;
  private meta: RequestMeta = {};
  /** The members of `meta` as JSON, so that they are serialised once. */
  private metaMembers = "";

  private constructor(
    readonly modern: boolean,
    /** Unknown until a legacy server has answered initialize. */
    public version: string | undefined,
  ) {}

  static legacy(): Link {
    return new Link(false, undefined);
  }

  static modern(clientInfo: Implementation, capabilities: ClientCapabilities): Link {
    const link = new Link(true, MODERN_VERSION);
    link.addMeta({
      "io.modelcontextprotocol/protocolVersion": MODERN_VERSION,
      "io.modelcontextprotocol/clientInfo": clientInfo,
      "io.modelcontextprotocol/clientCapabilities": capabilities,
    });
    return link;
  }

  setLogLevel(level: LoggingLevel): void {
    this.addMeta({ "io.modelcontextprotocol/logLevel": level });
  }

  /** The text of a request. With `progress`, its id is also its progress token. */
  request(id: number, method: string, params: Params, progress: boolean, userMeta: JsonObject | undefined): string {
    try {
      const meta = userMeta
        ? members({ ...userMeta, ...this.meta, ...(progress && { [PROGRESS_TOKEN_KEY]: id }) })
        : join(this.metaMembers, progress ? `"${PROGRESS_TOKEN_KEY}":${id}` : "");
      const all = join(members(params), meta && `"_meta":{${meta}}`);
      return `{"jsonrpc":"2.0","id":${id},"method":"${method}","params":{${all}}}`;
    } catch (error) {
      throw messages.badParams(method, causeOf(error));
    }
  }

  private addMeta(meta: RequestMeta): void {
    this.meta = { ...this.meta, ...meta };
    this.metaMembers = members(this.meta);
  }
}

function members(object: object): string {
  return stringifyJson(object).slice(1, -1);
}

function join(left: string, right: string): string {
  return left && right ? `${left},${right}` : left || right;
}
