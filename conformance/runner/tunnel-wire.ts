import { type Server, StreamEndpoint } from "../../servers/reference/kit/index.ts";
import type { JsonObject } from "../../servers/reference/kit/json.ts";
import { streamArrival, type Tap, type Wire } from "./wire.ts";

/** The far end of a transport of the user's own, which the driver carries over its own lines. */
export class TunnelWire implements Wire {
  readonly endpoint = { tunnel: true };
  readonly variables = {};
  /** Gives the driver an order about the client's channel. */
  order: (order: JsonObject) => void = () => {};
  private stream: StreamEndpoint | undefined;

  constructor(
    private readonly server: Server,
    private readonly tap: Tap,
  ) {}

  /** Returns whether the event was the tunnel's. */
  take(event: string, value: unknown): boolean {
    const write = (text: string): void => {
      this.tap.sent(text);
      this.order({ op: "deliver", text });
    };
    if (event === "tunnelOpen") {
      this.close();
      this.stream = new StreamEndpoint(this.server, write);
    } else if (event === "tunnelSend") {
      this.tap.arrived(
        streamArrival(
          value as string,
          this.stream!,
          (bytes) => write(`${bytes}`),
          () => this.order({ op: "hangUp" }),
        ),
      );
    }
    return event.startsWith("tunnel");
  }

  async quiet(): Promise<void> {}

  close(): void {
    this.stream?.session.end();
  }
}
