import type { Headers } from "./headers.js";

export type ReplyHeaders = Record<string, string | string[] | undefined>;

export interface HttpRequest {
  url: URL;
  method: "GET" | "POST" | "DELETE";
  headers: Headers;
  body: string | undefined;
}

export interface HttpHandler {
  onHead(status: number, headers: ReplyHeaders): void;
  onData(chunk: Uint8Array): void;
  onEnd(): void;
  onError(error: unknown, mayHaveBeenSent: boolean): void;
}

/** The part of the standard WebSocket that the client uses. */
export interface Socket {
  send(text: string): void;
  close(): void;
  addEventListener(type: "open" | "message" | "error" | "close", listener: (event: SocketEvent) => void): void;
}

export interface SocketEvent {
  data?: unknown;
  code?: number;
  reason?: string;
  message?: string;
}

/** Plain HTTP, which never follows a redirect or repeats a request. */
export interface HttpClient {
  /** Returns a function that drops the reply. */
  send(request: HttpRequest, handler: HttpHandler): () => void;
  openSocket(url: URL, headers: Headers): Socket;
  /** Drops every reply that is still open. */
  close(): Promise<void>;
}
