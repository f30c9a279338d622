import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { createSecureContext, type SecureContextOptions } from "node:tls";
import { type Dispatcher, EnvHttpProxyAgent, Pool, ProxyAgent, WebSocket } from "undici";
import { causeOf } from "../errors.js";
import { IDLE_CONNECTION_MS, WEB_SOCKET_PROTOCOL } from "../generated/constants.js";
import * as messages from "../generated/messages.js";
import type { Settings } from "../generated/options.js";
import { type Headers, httpUrl, isLoopback } from "../headers.js";
import type { HttpClient, HttpHandler, HttpRequest, Socket } from "../http-client.js";

const DROPPED = new Error("The reply is no longer wanted");
const PROXY_VARIABLES = ["http_proxy", "HTTP_PROXY", "https_proxy", "HTTPS_PROXY"];

/** Undici's dispatch interface, which costs a fraction of what `fetch` does. */
export class UndiciClient implements HttpClient {
  private readonly dispatcher: Dispatcher;

  constructor(url: URL, settings: Settings) {
    this.dispatcher = createDispatcher(httpUrl(url), settings);
  }

  send({ url, method, headers, body }: HttpRequest, handler: HttpHandler): () => void {
    let controller: Dispatcher.DispatchController | undefined;
    let dropped = false;
    const dispatchHandler: Dispatcher.DispatchHandler = {
      // Undici calls this once it has a connection, just before it writes.
      onRequestStart(started) {
        controller = started;
        if (dropped) started.abort(DROPPED);
      },
      onResponseStart(_, status, replyHeaders) {
        if (status >= 200) handler.onHead(status, replyHeaders);
      },
      onResponseData: (_, chunk) => handler.onData(chunk),
      onResponseEnd: () => handler.onEnd(),
      onResponseError: (_, error) => handler.onError(error, controller !== undefined),
    };
    this.dispatcher.dispatch(
      { origin: url.origin, path: url.pathname + url.search, method, headers, body },
      dispatchHandler,
    );
    return () => {
      dropped = true;
      controller?.abort(DROPPED);
    };
  }

  openSocket(url: URL, headers: Headers): Socket {
    return new WebSocket(url, { protocols: WEB_SOCKET_PROTOCOL, headers, dispatcher: this.dispatcher }) as Socket;
  }

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }
}

function createDispatcher(url: URL, settings: Settings): Dispatcher {
  const tls = tlsOptions(settings);
  const options = {
    // The client's own timers know about progress, and undici's do not.
    headersTimeout: 0,
    bodyTimeout: 0,
    keepAliveTimeout: IDLE_CONNECTION_MS,
    // Undici does not say why it closes a socket, so this is only the backstop of the channel's own limit.
    webSocket: { maxPayloadSize: settings.maxMessageBytes * 2 },
    connect: tls,
  };
  const { proxy } = settings;
  const usesEnvironment = !isLoopback(url) && PROXY_VARIABLES.some((name) => process.env[name]);
  if (proxy === undefined && !usesEnvironment) return new Pool(url.origin, options);
  if (proxy !== undefined && !/^https?:\/\//i.test(proxy)) throw messages.badProxy();
  try {
    const proxied = { ...options, requestTls: tls };
    return proxy === undefined ? new EnvHttpProxyAgent(proxied) : new ProxyAgent({ ...proxied, uri: proxy });
  } catch {
    // The cause would show the proxy's URL, which may hold a password.
    throw messages.badProxy();
  }
}

/** Node would take any text as a certificate, and fail later with a message about the server. */
function tlsOptions({ caFile, certFile, keyFile = certFile }: Settings): SecureContextOptions {
  const tls: SecureContextOptions = {};
  try {
    if (caFile !== undefined) void new X509Certificate((tls.ca = readFileSync(caFile)));
  } catch (error) {
    throw messages.badCaFile(caFile!, causeOf(error));
  }
  try {
    if (keyFile !== undefined) {
      Object.assign(tls, { cert: readFileSync(certFile ?? keyFile), key: readFileSync(keyFile) });
      createSecureContext(tls);
    }
  } catch (error) {
    throw messages.badCertificate(causeOf(error));
  }
  return tls;
}
