/**
 * A way of your own to reach a server: anything that carries whole JSON-RPC messages in both directions.
 * The client does the rest, in either era, as it does on stdio.
 */
export interface Transport {
  /** Opens a channel. It is called again after one has ended, when a call or a subscription needs it. */
  open(sink: ChannelSink): Channel | Promise<Channel>;
}

export interface Channel {
  /** Sends one message. Throwing or rejecting ends the channel. */
  send(message: string): unknown;
  close(): unknown;
}

/** Where a channel delivers. */
export interface ChannelSink {
  message(text: string): void;
  /** Says that the channel has ended. Calls in flight are then lost. */
  closed(cause: string): void;
}
