import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { type AddressInfo, connect } from "node:net";
import type { Duplex } from "node:stream";

/** An HTTP proxy that sends everything to one port on loopback, whatever it is asked for. */
export class Proxy {
  uses = 0;
  private readonly tunnels = new Set<Duplex>();
  private readonly listener = createServer();

  private constructor(port: number) {
    this.listener.on("request", (request, response) => {
      this.uses += 1;
      const { pathname, search } = new URL(request.url!, "http://127.0.0.1");
      const { method, headers } = request;
      const onward = forward(
        { host: "127.0.0.1", port, path: pathname + search, method, headers, agent: false },
        (reply) => {
          response.writeHead(reply.statusCode!, reply.headers).flushHeaders();
          reply.on("error", () => response.destroy()).pipe(response);
        },
      );
      response.once("close", () => onward.destroy());
      request.pipe(onward.on("error", () => response.destroy()));
    });
    this.listener.on("connect", (_, client: Duplex) => {
      this.uses += 1;
      const server = connect(port, "127.0.0.1", () => client.write("HTTP/1.1 200 OK\r\n\r\n"));
      for (const [from, to] of [
        [client, server],
        [server, client],
      ] as const) {
        this.tunnels.add(from);
        from.on("error", () => to.destroy()).pipe(to);
      }
    });
  }

  static async open(port: number): Promise<Proxy> {
    const proxy = new Proxy(port);
    await once(proxy.listener.listen(0, "127.0.0.1"), "listening");
    return proxy;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.listener.address() as AddressInfo).port}`;
  }

  close(): void {
    this.listener.close().closeAllConnections();
    for (const tunnel of this.tunnels) tunnel.destroy();
  }
}
