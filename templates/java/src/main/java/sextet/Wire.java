package sextet;

import java.util.List;
import java.util.function.Consumer;

/** Carries messages to one server and back. */
interface Wire {
  boolean isHttp();

  /** Makes it ready to send: starts the child process or opens the channel, if there is none. */
  void open();

  /** Sends a request. It may block to read the reply, but only until the waiter has an outcome. */
  void request(Waiter waiter, Outgoing message);

  /** Sends something whose reply does not matter, without waiting. */
  void post(Outgoing message);

  /** Sends a notification that must reach the server before any later request. */
  void postFirst(Outgoing message);

  /**
   * Opens the stream for messages that belong to no request, or returns null if the wire needs
   * none. {@code onEnd} also gets a failure to open it.
   */
  default ReplyStream listen(Link link, EventPosition position, Consumer<RuntimeException> onEnd) {
    return null;
  }

  /** Switches to the HTTP+SSE transport. Returns false if it cannot, or had done so before. */
  default boolean fallBack() {
    return false;
  }

  /** Ends the session of the link, which may be null, and lets go of everything. */
  void close(Link link);

  interface Factory {
    Wire create(Context context, Receiver receiver);
  }

  /**
   * A response has no method. The name is what the name header mirrors, or null. The call gives the
   * message its own headers.
   */
  record Outgoing(Json text, Link link, String method, String name, Call call) {}

  /** A wire's hold on one request. */
  interface ReplyStream {
    /** Closes it now. */
    void drop();

    /** Says that the response has come, so nothing more is needed. */
    void release();
  }

  /** Where a wire delivers. */
  interface Receiver {
    /** The owner is the request in whose reply the messages came, or null. */
    void receive(List<Envelope> messages, Waiter owner);

    /** Fails every request. The next one needs a new connection. */
    void disconnect(RuntimeException failure);
  }
}
