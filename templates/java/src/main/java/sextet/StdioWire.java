package sextet;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import sextet.Choices.RetryLoss;

/** Messages as lines on a child process's stdin and stdout. */
final class StdioWire implements Wire {
  private static final int CHUNK_BYTES = 65536;

  private final Command command;
  private final Context context;
  private final Receiver receiver;
  private volatile Child child;

  /** Why there is no child. */
  private volatile McpException lastError;

  private boolean closed;

  StdioWire(Command command, Context context, Receiver receiver) {
    this.command = command;
    this.context = context;
    this.receiver = receiver;
  }

  @Override
  public boolean isHttp() {
    return false;
  }

  @Override
  public synchronized void open() {
    if (closed) {
      throw Messages.clientClosed();
    }
    if (child == null) {
      child = Child.start(command, context);
      new Watch(child).start();
    }
  }

  @Override
  public void request(Waiter waiter, Outgoing message) {
    Child target = child;
    if (target == null) {
      waiter.fail(new Lost(RetryLoss.UNSENT, lastError));
    } else {
      target.stdin.request(waiter, message.text());
    }
  }

  @Override
  public void post(Outgoing message) {
    Child target = child;
    if (target != null) {
      target.stdin.post(message.text());
    }
  }

  @Override
  public void postFirst(Outgoing message) {
    post(message);
  }

  @Override
  public void close(Link link) {
    Child last;
    synchronized (this) {
      closed = true;
      last = child;
      lastError = Messages.clientClosed();
      child = null;
    }
    if (last != null) {
      last.stop(context.settings.closeTimeout);
    }
  }

  private synchronized void lose(Child lost, RuntimeException failure) {
    if (child == lost) {
      lastError = Lost.errorOf(failure);
      child = null;
      lost.kill();
      receiver.disconnect(failure);
    }
  }

  /** Reads one child's output, and reports when it can no longer answer. */
  private final class Watch {
    private final Child watched;
    private final Stderr stderr = new Stderr(context);

    /** Opens when stdout, stderr and the process have all ended. */
    private final CountDownLatch drained = new CountDownLatch(3);

    private boolean hasSpoken;

    Watch(Child watched) {
      this.watched = watched;
    }

    void start() {
      context.workers.start(this::readStdout);
      context.workers.start(this::readStderr);
      context.workers.start(
          () -> {
            watched.awaitExit(Clock.NEVER);
            end();
          });
    }

    private void readStdout() {
      long limit = context.settings.maxMessageBytes;
      LineParser lines = new LineParser(limit, this::deliver);
      try {
        if (pump(watched.process.getInputStream(), lines::feed)) {
          lines.flush();
        } else {
          // Nothing says whose response this is, or where the next one starts.
          lose(watched, Messages.messageTooLarge(limit));
        }
      } finally {
        end();
      }
    }

    private void deliver(byte[] bytes, int from, int to) {
      List<Envelope> messages = Envelope.tryParse(bytes, from, to);
      if (!hasSpoken && !messages.isEmpty()) {
        // A launcher such as npx has started the real server by now, and may die before it.
        hasSpoken = true;
        watched.noteTree();
      }
      receiver.receive(messages, null);
    }

    private void readStderr() {
      pump(watched.process.getErrorStream(), stderr::feed);
      stderr.end();
      drained.countDown();
    }

    private void end() {
      drained.countDown();
      if (child == watched) {
        Clock.await(drained, Clock.after(Constants.EXIT_DRAIN));
        lose(
            watched,
            new Lost(RetryLoss.BROKEN, Messages.childExited(watched.status(), stderr.tail())));
      }
    }
  }

  /** Returns false if the feed refused. The stream closes when its process ends. */
  private static boolean pump(InputStream stream, Bytes.Feed feed) {
    byte[] chunk = new byte[CHUNK_BYTES];
    try {
      for (int length = stream.read(chunk); length >= 0; length = stream.read(chunk)) {
        if (!feed.feed(chunk, length)) {
          return false;
        }
      }
    } catch (IOException e) {
      // A pipe that breaks has ended.
    }
    return true;
  }
}
