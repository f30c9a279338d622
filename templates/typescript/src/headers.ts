import {
  CREDENTIAL_HEADERS,
  ENCODED_PREFIX,
  ENCODED_SUFFIX,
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

/** A value from the body as a header: itself if that is safe, or else in base64. */
export function encodeHeaderValue(value: string): string {
  const looksEncoded = value.startsWith(ENCODED_PREFIX) && value.endsWith(ENCODED_SUFFIX);
  if (PLAIN_VALUE.test(value) && !looksEncoded) return value;
  return ENCODED_PREFIX + Buffer.from(value).toString("base64") + ENCODED_SUFFIX;
}

/** A URL as errors show it. The query is left out, since it may hold a key. */
export function displayUrl(url: URL): string {
  return url.origin + url.pathname;
}

export function parseEndpoint(endpoint: string | URL): URL {
  const url = URL.canParse(`${endpoint}`) ? new URL(endpoint) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") throw messages.badUrl();
  if (url.username || url.password) throw messages.urlWithCredentials();
  return url;
}

export function mayCarryCredentials(url: URL, allowed: boolean): boolean {
  const facts = { encrypted: url.protocol === "https:", loopback: LOOPBACK_HOST.test(url.hostname), allowed };
  return decideCredentials(facts) === "send";
}

/** A user's headers, checked and with their names in lower case. */
export function checkHeaders(headers: Headers, url: URL, allowInsecure: boolean): Headers {
  const checked = Object.entries(headers).map(([given, value]) => {
    const name = given.toLowerCase();
    if (!TOKEN.test(name) || !FIELD_VALUE.test(value)) throw messages.badHeader(given);
    if (RESERVED_HEADERS.includes(name)) throw messages.reservedHeader(given);
    if (CREDENTIAL_HEADERS.includes(name) && !mayCarryCredentials(url, allowInsecure)) {
      throw messages.insecureCredentials(displayUrl(url));
    }
    return [name, value];
  });
  return Object.fromEntries(checked) as Headers;
}

/** Takes the secrets of a request out of text that a server wrote. A secret is a credential header's last word. */
export function redact(text: string, sent: Headers): string {
  const secrets = CREDENTIAL_HEADERS.map((name) => sent[name]?.trim().split(" ").at(-1));
  return secrets.reduce<string>((rest, secret) => (secret ? rest.replaceAll(secret, REDACTED) : rest), text);
}
