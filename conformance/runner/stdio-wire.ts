import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { type Server, StreamEndpoint } from "../../servers/reference/kit/index.ts";
import type { JsonObject } from "../../servers/reference/kit/json.ts";
import type { CaseSpec } from "./cases.ts";
import { Queue } from "./queue.ts";
import { streamArrival, type Tap, type Wire } from "./wire.ts";

const RELAY = fileURLToPath(new URL("relay.js", import.meta.url));

/** The client starts a relay as its server, and each relay connects back to this. */
export class StdioWire implements Wire {
  endpoint: JsonObject = {};
  readonly variables: JsonObject = {};
  /** What each child said of itself: its `env`, `cwd` and `args`. */
  readonly children = new Queue<JsonObject>();
  private readonly listener = createServer({ noDelay: true }, (socket) => this.accept(socket));
  private readonly sockets: { socket: Socket; closed: Promise<unknown> }[] = [];

  private constructor(
    private readonly server: Server,
    private readonly tap: Tap,
  ) {}

  static async open(server: Server, options: CaseSpec["server"], tap: Tap): Promise<StdioWire> {
    const wire = new StdioWire(server, tap);
    await once(wire.listener.listen(0, "127.0.0.1"), "listening");
    const port = `${(wire.listener.address() as AddressInfo).port}`;
    wire.endpoint = { command: process.execPath, args: [RELAY, port, ...(options?.stubborn ? ["stubborn"] : [])] };
    Object.assign(wire.variables, { relay: RELAY, port });
    return wire;
  }

  /** Makes the latest child write to stderr or exit. */
  order(order: { stderr: string } | { exit: number }): void {
    this.sockets.at(-1)!.socket.write(`${JSON.stringify(order)}\n`);
  }

  async quiet(): Promise<void> {
    await Promise.all(this.sockets.map(({ closed }) => closed));
  }

  close(): void {
    this.listener.close();
    for (const { socket } of this.sockets) socket.destroy();
  }

  private accept(socket: Socket): void {
    const write = (bytes: Buffer): void => {
      this.tap.sent(bytes);
      if (socket.writable) socket.write(`{"stdout":"${bytes.toString("base64")}"}\n`);
    };
    const reference = new StreamEndpoint(this.server, (text) => write(Buffer.from(`${text}\n`)));
    const closed = new Promise((resolve) => socket.once("close", resolve)).then(() => reference.session.end());
    this.sockets.push({ socket, closed });

    // A child that is killed resets the connection, which `closed` reports like any other end.
    const lines = createInterface({ input: socket.on("error", () => {}) }).on("error", () => {});
    lines.once("line", (hello) => {
      this.children.push(JSON.parse(hello));
      lines.on("line", (text) =>
        this.tap.arrived(streamArrival(text, reference, write, () => this.order({ exit: 1 }))),
      );
    });
  }
}
