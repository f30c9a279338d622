import * as messages from "./generated/messages.js";
import { displayUrl, type Headers } from "./headers.js";
import type { HttpClient } from "./http-client.js";
import type { Transport } from "./transport.js";

/** One message in each text frame. */
export function webSocketTransport(client: HttpClient, url: URL, headers: Headers): Transport {
  return {
    open(sink) {
      const socket = client.openSocket(url, headers);
      let problem: string | undefined;
      return new Promise((resolve, reject) => {
        socket.addEventListener("open", () => resolve(socket));
        socket.addEventListener("message", ({ data }) => typeof data === "string" && sink.message(data));
        socket.addEventListener("error", ({ message }) => (problem = message));
        socket.addEventListener("close", ({ code, reason }) => {
          const cause = problem || reason || messages.webSocketStatus(code!);
          reject(messages.unreachable(displayUrl(url), cause));
          sink.closed(cause);
        });
      });
    },
  };
}
