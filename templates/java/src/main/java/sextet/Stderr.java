package sextet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A child's stderr: keeps its end for error messages, and offers each line to the callback. */
final class Stderr {
  private final Context context;
  private final long tailBytes;
  private final LineParser lines = new LineParser(Long.MAX_VALUE, this::deliver);
  private volatile byte[] tail = {};

  Stderr(Context context) {
    this.context = context;
    this.tailBytes = context.settings.stderrTailBytes;
  }

  /** Returns true, since no output is too much. */
  boolean feed(byte[] chunk, int length) {
    byte[] joined = Arrays.copyOf(tail, tail.length + length);
    System.arraycopy(chunk, 0, joined, tail.length, length);
    tail = Arrays.copyOfRange(joined, (int) Math.max(joined.length - tailBytes, 0), joined.length);
    if (context.settings.onStderr != null) {
      lines.feed(chunk, length);
      // A line with no end goes to the callback in pieces.
      if (lines.pendingBytes() > tailBytes) {
        lines.flush();
      }
    }
    return true;
  }

  void end() {
    lines.flush();
  }

  String tail() {
    return new String(tail, UTF_8).strip();
  }

  private void deliver(byte[] bytes, int from, int to) {
    String line = new String(bytes, from, to - from, UTF_8);
    context.callbacks.offer(() -> context.settings.onStderr.accept(line));
  }
}
