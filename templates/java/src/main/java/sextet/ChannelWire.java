package sextet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import sextet.Choices.RetryLoss;

/** Runs the client over a {@link Transport}: WebSocket, or one of the user's. */
final class ChannelWire implements Wire {
  private final Transport transport;
  private final Context context;
  private final Receiver receiver;
  private volatile Pipe current;

  ChannelWire(Transport transport, Context context, Receiver receiver) {
    this.transport = transport;
    this.context = context;
    this.receiver = receiver;
  }

  @Override
  public boolean isHttp() {
    return false;
  }

  @Override
  public void open() {
    Pipe pipe = new Pipe();
    synchronized (this) {
      if (context.isClosing()) {
        throw Messages.clientClosed();
      }
      if (current != null) {
        return;
      }
      current = pipe;
    }
    TimeLimit timeout = context.settings.timeoutLimit();
    Call call = Call.plain("connect");
    CompletableFuture<Pipe> opening = context.handlers.supplyAsync(pipe::open);
    try {
      if (context.await(call, opening, Clock.after(timeout.duration())) == null) {
        throw Messages.idleTimeout(call.method(), timeout.duration().toMillis(), timeout.option());
      }
    } catch (McpException e) {
      opening.cancel(true);
      pipe.lose(e);
      throw e;
    }
  }

  @Override
  public void request(Waiter waiter, Outgoing message) {
    Pipe pipe = current;
    if (pipe == null) {
      waiter.fail(new Lost(RetryLoss.UNSENT, Messages.channelClosed(Messages.beforeSending())));
      return;
    }
    Send send = new Send(pipe, message.text());
    if (waiter.attach(send)) {
      pipe.writer.add(send);
    }
  }

  @Override
  public void post(Outgoing message) {
    Pipe pipe = current;
    if (pipe != null) {
      pipe.writer.offer(new Send(pipe, message.text()));
    }
  }

  @Override
  public void postFirst(Outgoing message) {
    post(message);
  }

  @Override
  public void close(Link link) {
    Pipe pipe;
    synchronized (this) {
      pipe = current;
      current = null;
    }
    if (pipe == null) {
      return;
    }
    CountDownLatch sent = new CountDownLatch(1);
    pipe.writer.add(sent::countDown);
    Clock.await(sent, context.farewellLimit());
    pipe.shut();
  }

  /** A message that waits for its turn, since a channel may block. */
  private record Send(Pipe pipe, Json text) implements Runnable, ReplyStream {
    @Override
    public void run() {
      pipe.send(text.toString());
    }

    @Override
    public void drop() {
      pipe.writer.remove(this);
    }

    @Override
    public void release() {}
  }

  /** One channel. Its events count only while it is the current one. */
  private final class Pipe implements Transport.Sink {
    final CallbackQueue writer = context.newQueue();
    private final CompletableFuture<Transport.Channel> channel = new CompletableFuture<>();

    Pipe open() {
      try {
        channel.complete(Objects.requireNonNull(transport.open(this), "channel"));
        return this;
      } catch (McpException e) {
        throw e;
      } catch (IOException | InterruptedException | RuntimeException e) {
        throw Messages.cannotOpen(McpException.causeOf(e)).causedBy(e);
      }
    }

    void send(String text) {
      try {
        channel.join().send(text);
      } catch (IOException | InterruptedException | RuntimeException e) {
        closed(McpException.causeOf(e));
      }
    }

    @Override
    public void message(String text) {
      long limit = context.settings.maxMessageBytes;
      byte[] bytes = text.getBytes(UTF_8);
      if (bytes.length > limit) {
        lose(Messages.messageTooLarge(limit));
      } else if (current == this) {
        receiver.receive(Envelope.tryParse(bytes, 0, bytes.length), null);
      }
    }

    @Override
    public void closed(String cause) {
      lose(new Lost(RetryLoss.BROKEN, Messages.channelClosed(cause)));
    }

    void lose(RuntimeException failure) {
      synchronized (ChannelWire.this) {
        if (current == this) {
          current = null;
          shut();
          receiver.disconnect(failure);
        }
      }
    }

    /** A channel that is still being opened is closed when it comes. */
    void shut() {
      writer.clear();
      channel.thenAccept(
          opened -> {
            if (!context.workers.start(() -> closeQuietly(opened))) {
              closeQuietly(opened);
            }
          });
    }
  }

  private static void closeQuietly(Transport.Channel channel) {
    try {
      channel.close();
    } catch (IOException | InterruptedException | RuntimeException e) {
      // The client is done with it either way.
    }
  }
}
