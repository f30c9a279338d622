import { interruptible, waitAtMost } from "./call.js";
import { causeOf, type Failure, Lost, McpError } from "./errors.js";
import * as messages from "./generated/messages.js";
import type { Settings } from "./generated/options.js";
import { tryParseJson } from "./json.js";
import type { Channel, ChannelSink, Transport } from "./transport.js";
import type { Outgoing, Receiver, Wire } from "./wire.js";

/** Runs the client over a `Transport`: WebSocket, or one of the user's. */
export class ChannelWire implements Wire {
  readonly isHttp = false;
  private channel: Channel | undefined;
  /** Tells the events of the current channel from those of an earlier one. */
  private sink: ChannelSink | undefined;
  private readonly closing = new AbortController();

  constructor(
    private readonly transport: Transport,
    private readonly settings: Settings,
    private readonly receiver: Receiver,
    private readonly release?: () => Promise<void>,
  ) {}

  async open(): Promise<void> {
    this.closing.signal.throwIfAborted();
    if (this.channel) return;
    const sink = (this.sink = this.newSink());
    const opening = (async (): Promise<void> => {
      const channel = await this.transport.open(sink);
      if (this.sink === sink) this.channel = channel;
      else await closeQuietly(channel);
    })();
    try {
      const { timeoutMs } = this.settings;
      const inTime = await waitAtMost(interruptible(opening, this.closing.signal), timeoutMs);
      if (!inTime) throw messages.idleTimeout(messages.connecting(), timeoutMs, "timeoutMs");
      await interruptible(opening, this.closing.signal);
    } catch (error) {
      this.sink = undefined;
      throw error instanceof McpError ? error : messages.cannotOpen(causeOf(error));
    }
  }

  request(_: number, message: Outgoing): undefined {
    if (this.channel) void this.post(message);
    else this.receiver.disconnect(new Lost("unsent", messages.channelClosed(messages.beforeSending())));
  }

  async post({ text }: Outgoing): Promise<void> {
    const { channel, sink } = this;
    try {
      await channel?.send(text);
    } catch (error) {
      sink?.closed(causeOf(error));
    }
  }

  async close(): Promise<void> {
    const { channel } = this;
    this.channel = this.sink = undefined;
    this.closing.abort(messages.clientClosed());
    await waitAtMost(closeQuietly(channel), this.settings.closeTimeoutMs * 0.75);
    await this.release?.();
  }

  private newSink(): ChannelSink {
    const lose = (failure: Failure): void => {
      if (this.sink !== sink) return;
      void closeQuietly(this.channel);
      this.channel = this.sink = undefined;
      this.receiver.disconnect(failure);
    };
    const { maxMessageBytes } = this.settings;
    const sink: ChannelSink = {
      message: (text) => {
        if (text.length > maxMessageBytes) lose(messages.messageTooLarge(maxMessageBytes));
        else if (this.sink === sink) this.receiver.receive(tryParseJson(text));
      },
      closed: (cause) => lose(new Lost("broken", messages.channelClosed(cause))),
    };
    return sink;
  }
}

async function closeQuietly(channel: Channel | undefined): Promise<void> {
  try {
    await channel?.close();
  } catch {
    // The client is done with it either way.
  }
}
