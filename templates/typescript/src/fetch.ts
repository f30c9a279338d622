import { WEB_SOCKET_PROTOCOL } from "./generated/constants.js";
import * as messages from "./generated/messages.js";
import type { Headers } from "./headers.js";
import type { HttpClient, HttpHandler, HttpRequest, Socket } from "./http-client.js";

/** A function like the standard `fetch`. */
export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

/** HTTP through `fetch`: the browser's, or one that the user gave. */
export class FetchClient implements HttpClient {
  private readonly running = new Set<AbortController>();

  constructor(private readonly fetch: Fetch) {}

  send(request: HttpRequest, handler: HttpHandler): () => void {
    const controller = new AbortController();
    this.running.add(controller);
    this.exchange(request, handler, controller.signal)
      // `fetch` does not say whether a request that failed had left.
      .catch((error: unknown) => handler.onError(error, true))
      .finally(() => this.running.delete(controller));
    return () => controller.abort();
  }

  openSocket(url: URL, headers: Headers): Socket {
    const { WebSocket } = globalThis as { WebSocket?: new (url: URL, protocol: string) => Socket };
    if (!WebSocket || Object.keys(headers).length > 0) {
      throw messages.notAvailable(
        "This WebSocket",
        "beside fetch, it needs the global WebSocket, which sends no headers",
      );
    }
    return new WebSocket(url, WEB_SOCKET_PROTOCOL);
  }

  async close(): Promise<void> {
    for (const controller of this.running) controller.abort();
  }

  private async exchange({ url, ...request }: HttpRequest, handler: HttpHandler, signal: AbortSignal): Promise<void> {
    const response = await this.fetch(url.href, { ...request, signal, redirect: "manual" });
    handler.onHead(response.status, Object.fromEntries(response.headers));
    const reader = response.body?.getReader();
    for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader!.read())
      handler.onData(chunk.value);
    handler.onEnd();
  }
}
