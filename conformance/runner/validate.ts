/** The checks that every message from a client gets, whatever its case is about. */
import { checkIntegrity } from "../../servers/reference/kit/integrity.ts";
import type { Protocol } from "../../servers/reference/kit/index.ts";
import { declaredVersion, type Message, parseMessage } from "../../servers/reference/kit/message.ts";
import type { Arrival } from "./wire.ts";

/** Returns the message, or throws what is wrong with it. */
export function validateArrival(protocol: Protocol, { text, http }: Arrival): Message {
  if (http && http.method !== "POST") return {};
  const message = parseMessage(protocol, text);
  const { id, method, params = {} } = message;
  const era = declaredVersion(message) === undefined ? "legacy" : "modern";
  if (method !== undefined) {
    const notification = Object.values(protocol.spec.notifications).find((entry) => entry.method === method);
    const entry = id === undefined ? notification : protocol.operation(method, era);
    // Cases use this prefix for methods that the spec lacks.
    if (!entry && !method.startsWith("example/")) throw new Error(`the ${era} era has no ${method}`);
    const problem = protocol.validate(era, entry?.params ?? "RequestParams", params);
    if (problem) throw new Error(problem);
  }
  if (!http) return message;

  const { accept = "", "content-type": contentType = "" } = http.headers;
  const json = protocol.text("jsonMediaType");
  if (!accept.includes(json) || !accept.includes(protocol.text("eventsMediaType"))) {
    throw new Error("Accept must list JSON and event streams");
  }
  if (!contentType.startsWith(json)) throw new Error("Content-Type must be JSON");
  if (era === "modern") {
    if (protocol.text("sessionHeader") in http.headers) throw new Error("a modern request has no session");
    checkIntegrity(protocol, http.headers, message);
  }
  return message;
}
