package sextet;

/** Cuts chunks that end anywhere into lines, in linear time. Blank lines are skipped. */
final class LineParser {
  private final long limit;
  private final Bytes.Sink onLine;
  private Bytes pending = new Bytes();

  LineParser(long limit, Bytes.Sink onLine) {
    this.limit = limit;
    this.onLine = onLine;
  }

  int pendingBytes() {
    return pending.size();
  }

  /** Returns false once a line passes the limit. */
  boolean feed(byte[] chunk, int length) {
    int start = 0;
    while (start < length) {
      int end = start;
      while (end < length && chunk[end] != '\n') {
        end++;
      }
      if ((long) pending.size() + end - start > limit) {
        return false;
      }
      pending.write(chunk, start, end - start);
      if (end < length) {
        flush();
      }
      start = end + 1;
    }
    return true;
  }

  /** Gives up the line so far, even if it has no line end. */
  void flush() {
    Bytes line = pending;
    pending = new Bytes();
    int start = line.textStart();
    int end =
        line.size() > start && line.array()[line.size() - 1] == '\r'
            ? line.size() - 1
            : line.size();
    if (start < end) {
      onLine.accept(line.array(), start, end);
    }
  }
}
