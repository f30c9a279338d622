import { isObject, type JsonObject, parseJson } from "./json.ts";
import { META, type Protocol, type RpcError } from "./protocol.ts";

export type RequestId = string | number;

/** A request, a notification or a response from a client. */
export interface Message {
  id?: RequestId;
  method?: string;
  params?: JsonObject;
  result?: JsonObject;
  error?: { message: string };
}

export interface Response {
  jsonrpc: "2.0";
  id?: RequestId;
  result?: JsonObject;
  error?: { code: number; message: string; data?: unknown };
}

export function parseMessage(protocol: Protocol, text: string): Message {
  let value: unknown;
  try {
    value = parseJson(text);
  } catch {
    throw protocol.error("parseError", "The message is not JSON");
  }
  if (!isObject(value) || !isWellFormed(value)) {
    throw protocol.error("invalidRequest", "The message is not one JSON-RPC 2.0 request, notification or response");
  }
  return value;
}

function isWellFormed({ jsonrpc, id, method, params, result, error }: JsonObject): boolean {
  const idFits = id === undefined || typeof id === "string" || Number.isInteger(id);
  const isCall = typeof method === "string" && (params === undefined || isObject(params));
  const isResponse = method === undefined && (isObject(result) || isObject(error));
  return jsonrpc === "2.0" && idFits && (isCall || isResponse);
}

export function metaOf(message: Message): JsonObject {
  return isObject(message.params?._meta) ? message.params._meta : {};
}

/** The version in a request's `_meta`, which only a modern request has. */
export function declaredVersion(message: Message): unknown {
  return metaOf(message)[META.version];
}

export function errorResponse(id: RequestId | undefined, { code, message, data }: RpcError): Response {
  return { jsonrpc: "2.0", id, error: { code, message, data } };
}
