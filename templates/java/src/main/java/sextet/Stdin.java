package sextet;

import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A child's input. A write to a full pipe blocks and cannot be interrupted, so it belongs on
 * another thread. But a response proves that the child has read up to its request, and a line that
 * is sure to fit beside what may be unread is written at once, which saves the hand-off.
 */
final class Stdin {
  /** The least that a pipe holds on any system. */
  private static final int PIPE_BYTES = 4096;

  private final OutputStream pipe;
  private final CallbackQueue writer;
  private final AtomicLong written = new AtomicLong();
  private final AtomicLong consumed = new AtomicLong();

  Stdin(OutputStream pipe, CallbackQueue writer) {
    this.pipe = pipe;
    this.writer = writer;
  }

  void request(Waiter waiter, Json text) {
    Line line = new Line(text);
    if (waiter.attach(line)) {
      synchronized (this) {
        if (!tryWrite(line)) {
          writer.add(line);
        }
      }
    }
  }

  synchronized void post(Json text) {
    Line line = new Line(text);
    if (!tryWrite(line)) {
      writer.offer(line);
    }
  }

  /** Ends the input after the lines that are waiting. */
  synchronized void close() {
    writer.add(
        () -> {
          try {
            pipe.close();
          } catch (IOException e) {
            // The child has gone already.
          }
        });
  }

  private boolean tryWrite(Line line) {
    boolean fits = writer.isIdle() && written.get() - consumed.get() + line.length() <= PIPE_BYTES;
    if (fits) {
      line.run();
    }
    return fits;
  }

  private final class Line implements Runnable, Wire.ReplyStream {
    private final Json text;

    /** How much of the input had been written once this line had. */
    private volatile long end;

    Line(Json text) {
      this.text = text;
    }

    int length() {
      return text.to - text.from + 1;
    }

    @Override
    public void run() {
      end = written.addAndGet(length());
      try {
        pipe.write(text.bytes, text.from, text.to - text.from);
        pipe.write('\n');
        pipe.flush();
      } catch (IOException e) {
        // The child has gone, which the end of its output reports.
      }
    }

    @Override
    public void drop() {
      writer.remove(this);
    }

    @Override
    public void release() {
      consumed.accumulateAndGet(end, Math::max);
    }
  }
}
