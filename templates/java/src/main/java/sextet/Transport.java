package sextet;

import java.util.List;

/** Carries messages to one server and back. */
interface Transport {
  boolean isHttp();

  /** Makes the transport ready to send: starts the child process if none is running. */
  void open();

  /** Sends a request. It may block to read the reply, but only until the waiter has an outcome. */
  void request(Waiter waiter, Outgoing message);

  /** Sends a notification or a response without waiting. */
  void post(Outgoing message);

  /** Sends a notification that must reach the server before any later request. */
  void postFirst(Outgoing message);

  /** Opens the stream for messages that belong to no request, if the transport needs one. */
  void listen(Link link);

  /** Ends the session of the link, which may be null, and lets go of everything. */
  void close(Link link);

  interface Factory {
    Transport create(Context context, Receiver receiver);
  }

  /** A response has no method. The name is what the name header mirrors, or null. */
  record Outgoing(Json text, Link link, String method, String name) {}

  /** A transport's hold on one request. */
  interface ReplyStream {
    /** Closes it now. */
    void drop();

    /** Says that the response has come, so nothing more is needed. */
    void release();
  }

  /** Where a transport delivers. */
  interface Receiver {
    /** The owner is the request in whose reply the messages came, or null. */
    void receive(List<Envelope> messages, Waiter owner);

    /** Fails every request. The next one needs a new connection. */
    void disconnect(RuntimeException failure);
  }
}
