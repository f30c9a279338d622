import type { CallOptions } from "./call.js";
import { McpError } from "./errors.js";
import { RpcCode } from "./generated/constants.js";
import * as messages from "./generated/messages.js";
import { Methods } from "./generated/methods.js";
import * as operations from "./generated/operations.js";
import { type ClientOptions, POSITIVE_OPTIONS, type Settings, withDefaults } from "./generated/options.js";
import type { Catalog, DiscoverResult, Era, LoggingLevel, Server } from "./generated/types.js";
import type { PagedOperation } from "./operation.js";
import { paginate } from "./paging.js";
import { Session, type TransportFactory } from "./session.js";
import type { Endpoint } from "./transport.js";

/** A connection to one server, in whichever era it speaks. Any number of calls may be in flight. */
export class Client extends Methods implements AsyncDisposable {
  /** Reaches the server, finds out its era, and returns a client that is ready for calls. */
  static async connect(endpoint: Endpoint, options: ClientOptions = {}): Promise<Client> {
    const settings = withDefaults(options);
    const bad = POSITIVE_OPTIONS.find((name) => !(settings[name] > 0));
    if (bad) throw messages.badOption(bad);
    const session = new Session(settings, await loadTransport(endpoint, settings));
    try {
      await session.open();
    } catch (error) {
      await session.close();
      throw error;
    }
    return new Client(session);
  }

  /** The era that the server turned out to speak. */
  getEra(): Era {
    return this.session.server.era;
  }

  /** The server's name, version, capabilities and instructions, as it gave them on connecting. */
  getServer(): Server {
    return this.session.server;
  }

  /** Asks a modern server to describe itself. Returns nothing for a legacy one. */
  async discover(options?: CallOptions): Promise<DiscoverResult | undefined> {
    return this.getEra() === "modern" ? this.session.invoke(operations.discover, {}, options) : undefined;
  }

  /** Fetches every list that the server offers. The others come back empty. */
  async inspectCatalog(options?: CallOptions): Promise<Catalog> {
    const lists = Object.entries(operations.catalogLists).map(async ([key, list]) => [
      key,
      await this.collect(list, options),
    ]);
    return Object.fromEntries(await Promise.all(lists)) as Catalog;
  }

  /** Sets the lowest level of log entry that the server should send from now on. */
  setLogLevel(level: LoggingLevel, options?: CallOptions): Promise<void> {
    return this.session.setLogLevel(level, options);
  }

  /** Fails the calls in flight, and ends the session or the child process. Calling it again does nothing. */
  close(): Promise<void> {
    return this.session.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  private async collect(
    list: PagedOperation<{ nextCursor?: string }, unknown>,
    options?: CallOptions,
  ): Promise<unknown[]> {
    const items: unknown[] = [];
    if (!this.session.offers(list)) return items;
    try {
      for await (const item of paginate(this.session, list, {}, options)) items.push(item);
    } catch (error) {
      // Many servers announce resources and have no method for templates.
      const isAbsent = items.length === 0 && error instanceof McpError && error.code === RpcCode.methodNotFound;
      if (!isAbsent) throw error;
    }
    return items;
  }
}

/** Loads only the transport that is used, which keeps start-up short. */
async function loadTransport(endpoint: Endpoint, settings: Settings): Promise<TransportFactory> {
  if (typeof endpoint === "string" || endpoint instanceof URL) {
    const { HttpTransport } = await import("./http.js");
    return (receiver) => new HttpTransport(endpoint, settings, receiver);
  }
  const { StdioTransport } = await import("./stdio.js");
  return (receiver, callbacks) => new StdioTransport(endpoint, settings, receiver, callbacks);
}
