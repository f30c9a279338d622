import { platform } from "#platform";
import { ChannelWire } from "./channel.js";
import { FetchClient } from "./fetch.js";
import type { Settings } from "./generated/options.js";
import { checkHeaders, parseEndpoint } from "./headers.js";
import { HttpWire } from "./http.js";
import type { Transport } from "./transport.js";
import { webSocketTransport } from "./websocket.js";
import type { Command, WireFactory } from "./wire.js";

/** An http, https, ws or wss URL, a command that speaks on stdio, or a transport of your own. */
export type Endpoint = string | URL | Command | Transport;

export async function wireFor(endpoint: Endpoint, settings: Settings): Promise<WireFactory> {
  if (typeof endpoint !== "string" && !(endpoint instanceof URL)) {
    if ("open" in endpoint) return (receiver) => new ChannelWire(endpoint, settings, receiver);
    return platform.stdio(endpoint, settings);
  }
  const url = parseEndpoint(endpoint);
  const headers = checkHeaders(settings.headers ?? {}, url, settings.allowInsecureCredentials);
  const client = settings.httpClient ? new FetchClient(settings.httpClient) : await platform.httpClient(url, settings);
  if (url.protocol.startsWith("http")) return (receiver) => new HttpWire({ client, url, settings }, headers, receiver);
  return (receiver) =>
    new ChannelWire(webSocketTransport(client, url, headers), settings, receiver, () => client.close());
}
