/** A gateway routes on headers and the server acts on the body, so the two must agree. */
import type { IncomingHttpHeaders } from "node:http";
import { isObject } from "./json.ts";
import { declaredVersion, type Message } from "./message.ts";
import type { Protocol } from "./protocol.ts";

/** Throws unless the headers of a modern request mirror its body. */
export function checkIntegrity(protocol: Protocol, headers: IncomingHttpHeaders, message: Message): void {
  const compare = (
    headerName: string,
    inBody: unknown,
    decode: (value: string) => string | undefined = String,
  ): void => {
    // A body that lacks the value is refused later, as invalid params.
    if (typeof inBody !== "string") return;
    const name = protocol.text(headerName);
    const value = headers[name];
    if (typeof value !== "string") throw protocol.error("headerMismatch", `The header ${name} is missing`);
    if (decode(value) !== inBody) throw protocol.error("headerMismatch", `The header ${name} does not match the body`);
  };
  compare("versionHeader", declaredVersion(message));
  compare("methodHeader", message.method);
  const nameKey = protocol.operation(message.method!, "modern")?.nameHeader;
  if (nameKey) compare("nameHeader", message.params?.[nameKey], (value) => decodeValue(protocol, value));
}

/** Throws unless each argument that the schema marks with x-mcp-header has a header that says the same. */
export function checkParamHeaders(
  protocol: Protocol,
  headers: IncomingHttpHeaders,
  schema: unknown,
  value: unknown,
): void {
  if (!isObject(schema)) return;
  for (const [key, member] of Object.entries(isObject(schema.properties) ? schema.properties : {})) {
    checkParamHeaders(protocol, headers, member, isObject(value) ? value[key] : undefined);
  }
  const suffix = schema[protocol.text("paramHeaderKey")];
  if (typeof suffix !== "string") return;
  const name = protocol.text("paramHeaderPrefix") + suffix.toLowerCase();
  const header = headers[name];
  const decoded = typeof header === "string" ? decodeValue(protocol, header) : undefined;
  const agrees = typeof value === "number" ? decoded !== "" && Number(decoded) === value : decoded === `${value}`;
  if (value === undefined || value === null ? header !== undefined : !agrees) {
    throw protocol.error("headerMismatch", `The header ${name} does not match the body`);
  }
}

function decodeValue(protocol: Protocol, value: string): string | undefined {
  const prefix = protocol.text("encodedPrefix");
  const suffix = protocol.text("encodedSuffix");
  if (!value.startsWith(prefix) || !value.endsWith(suffix)) return /^[\t -~]*$/.test(value) ? value : undefined;
  const encoded = value.slice(prefix.length, -suffix.length);
  const decoded = Buffer.from(encoded, "base64").toString("utf8");
  // Node skips what is not base64, and a gateway might read it otherwise.
  return Buffer.from(decoded).toString("base64") === encoded ? decoded : undefined;
}
