import {
  CREDENTIAL_HEADERS,
  ENCODED_PREFIX,
  ENCODED_SUFFIX,
  MIN_SECRET_LENGTH,
  PARAM_HEADER_PREFIX,
  REDACTED,
  RESERVED_HEADERS,
} from "./generated/constants.js";
import { decideCredentials } from "./generated/decisions.js";
import * as messages from "./generated/messages.js";

export type Headers = Record<string, string>;

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const FIELD_VALUE = /^[\t -~]*$/;
const PLAIN_VALUE = /^(?! )[ -~]*(?<! )$/;
const LOOPBACK_HOST = /^(?:localhost|\[::1\]|127(?:\.\d+){3})$/;

export const isHeaderName = (name: string): boolean => TOKEN.test(name);
export const isHeaderValue = (value: string): boolean => FIELD_VALUE.test(value);
export const isLoopback = (url: URL): boolean => LOOPBACK_HOST.test(url.hostname);

/** The URL at which a WebSocket's opening request goes. */
export function httpUrl(url: URL): URL {
  return new URL(url.href.replace(/^ws/, "http"));
}

/** A value from the body as a header: itself if that is safe, or else in base64. */
export function encodeHeaderValue(value: string): string {
  const looksEncoded = value.startsWith(ENCODED_PREFIX) && value.endsWith(ENCODED_SUFFIX);
  if (PLAIN_VALUE.test(value) && !looksEncoded) return value;
  return (
    ENCODED_PREFIX +
    btoa(Array.from(new TextEncoder().encode(value), (byte) => String.fromCharCode(byte)).join("")) +
    ENCODED_SUFFIX
  );
}

/** A URL as errors show it. The query is left out, since it may hold a key. */
export function displayUrl(url: URL): string {
  return url.origin + url.pathname;
}

export function parseEndpoint(endpoint: string | URL): URL {
  const url = URL.canParse(`${endpoint}`) ? new URL(endpoint) : undefined;
  if (!url || !/^(?:http|ws)s?:$/.test(url.protocol)) throw messages.badUrl();
  if (url.username || url.password) throw messages.urlWithCredentials();
  return url;
}

export function mayCarryCredentials(url: URL, allowed: boolean): boolean {
  const facts = { encrypted: httpUrl(url).protocol === "https:", loopback: isLoopback(url), allowed };
  return decideCredentials(facts) === "send";
}

/** A user's headers, checked and with their names in lower case. */
export function checkHeaders(headers: Headers, url: URL, allowInsecure: boolean): Headers {
  const checked = Object.entries(headers).map(([given, value]) => {
    const name = given.toLowerCase();
    if (!TOKEN.test(name) || !FIELD_VALUE.test(value)) throw messages.badHeader(given);
    if (RESERVED_HEADERS.includes(name) || name.startsWith(PARAM_HEADER_PREFIX)) throw messages.reservedHeader(given);
    if (CREDENTIAL_HEADERS.includes(name) && !mayCarryCredentials(url, allowInsecure)) {
      throw messages.insecureCredentials(displayUrl(url));
    }
    return [name, value];
  });
  return Object.fromEntries(checked) as Headers;
}

/** Takes the secrets of a request out of text that a server wrote. A secret is a credential header's last word. */
export function redact(text: string, sent: Headers = {}): string {
  const credentials = Object.entries(sent).filter(([name]) => CREDENTIAL_HEADERS.includes(name.toLowerCase()));
  const secrets = credentials.map(([, value]) => value.trim().split(" ").at(-1)!);
  // A very short value is no secret, and replacing it would garble the text.
  return secrets.reduce(
    (rest, secret) => (secret.length < MIN_SECRET_LENGTH ? rest : rest.replaceAll(secret, REDACTED)),
    text,
  );
}

/** A call's own headers as two keys: those that say who is calling, and the rest. */
export function splitCredentials(headers: Headers = {}): { credentials: string; others: string } {
  const lines = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value] as const);
  const pick = (secret: boolean): string =>
    lines
      .filter(([name]) => CREDENTIAL_HEADERS.includes(name) === secret)
      .sort()
      .join("\n");
  return { credentials: pick(true), others: pick(false) };
}
