package sextet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

/** Cuts chunks that end anywhere into server-sent events, as the HTML standard defines them. */
final class EventParser {
  private final long limit;
  private final Bytes.Sink onMessage;
  private final Bytes line = new Bytes();
  private Bytes data;
  private long dataBytes;
  private boolean isMessage = true;
  private boolean afterCr;
  private boolean atStart = true;

  EventParser(long limit, Bytes.Sink onMessage) {
    this.limit = limit;
    this.onMessage = onMessage;
  }

  /** Returns false once an event passes the limit. */
  boolean feed(byte[] chunk, int length) {
    int start = 0;
    while (start < length) {
      int end = start;
      while (end < length && chunk[end] != '\n' && chunk[end] != '\r') {
        end++;
      }
      if (dataBytes + line.size() + end - start > limit) {
        return false;
      }
      line.write(chunk, start, end - start);
      boolean endsCrLf = afterCr && end == start && chunk[end] == '\n';
      afterCr = end < length && chunk[end] == '\r';
      if (end < length && !endsCrLf) {
        readLine();
        line.reset();
      }
      start = end + 1;
    }
    return true;
  }

  private void readLine() {
    byte[] bytes = line.array();
    int start = atStart ? line.textStart() : 0;
    int end = line.size();
    atStart = false;
    if (start == end) {
      dispatch();
      return;
    }
    int colon = start;
    while (colon < end && bytes[colon] != ':') {
      colon++;
    }
    int value = Math.min(colon + 1 < end && bytes[colon + 1] == ' ' ? colon + 2 : colon + 1, end);
    String field = new String(bytes, start, colon - start, ISO_8859_1);
    if (field.equals("event")) {
      isMessage =
          value == end || new String(bytes, value, end - value, ISO_8859_1).equals("message");
    } else if (field.equals("data")) {
      if (data == null) {
        data = new Bytes();
      } else {
        data.write('\n');
      }
      data.write(bytes, value, end - value);
      dataBytes += end;
    }
  }

  private void dispatch() {
    if (isMessage && data != null && data.size() > 0) {
      onMessage.accept(data.array(), 0, data.size());
    }
    data = null;
    dataBytes = 0;
    isMessage = true;
  }
}
