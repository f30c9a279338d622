package sextet;

import java.io.IOException;

/**
 * A way of your own to reach a server: anything that carries whole JSON-RPC messages in both
 * directions. The client does the rest, in either era, as it does on stdio.
 */
@FunctionalInterface
public interface Transport {
  /**
   * Opens a channel. It is called again after one has ended, when a call or a subscription needs
   * it.
   */
  Channel open(Sink sink) throws IOException, InterruptedException;

  /** One connection to the server. Its methods run on threads of the client's, and may block. */
  @FunctionalInterface
  interface Channel {
    /** Sends one message. Calls come one at a time and in order. Throwing ends the channel. */
    void send(String message) throws IOException, InterruptedException;

    /** Lets go of the connection. It is called once, perhaps while a send is stuck. */
    default void close() throws IOException, InterruptedException {}
  }

  /** Where a channel delivers, from any thread. */
  interface Sink {
    /** Takes one message from the server. */
    void message(String text);

    /** Says that the channel has ended. Calls in flight are then lost. */
    void closed(String cause);
  }
}
