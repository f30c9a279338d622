package sextet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.function.Consumer;

/** Cuts chunks that end anywhere into server-sent events, as the HTML standard defines them. */
final class EventParser {
  private final long limit;
  private final Bytes.Sink onMessage;
  private final Consumer<String> onEndpoint;
  private final EventPosition position;
  private final Bytes line = new Bytes();
  private Bytes data;
  private long dataBytes;
  private String type = "";
  private String id;
  private boolean afterCr;
  private boolean atStart = true;

  EventParser(long limit, Bytes.Sink onMessage) {
    this(limit, onMessage, address -> {}, new EventPosition());
  }

  EventParser(
      long limit, Bytes.Sink onMessage, Consumer<String> onEndpoint, EventPosition position) {
    this.limit = limit;
    this.onMessage = onMessage;
    this.onEndpoint = onEndpoint;
    this.position = position;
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
    if (field.equals("data")) {
      if (data == null) {
        data = new Bytes();
      } else {
        data.write('\n');
      }
      data.write(bytes, value, end - value);
      dataBytes += end;
    } else {
      readField(field, new String(bytes, value, end - value, UTF_8));
    }
  }

  private void readField(String field, String value) {
    if (field.equals("event")) {
      type = value;
    } else if (field.equals("id") && value.indexOf(0) < 0) {
      id = value;
    } else if (field.equals("retry") && value.matches("\\d+")) {
      // Through a double, a number that is too long becomes the longest wait.
      position.retry = Duration.ofMillis((long) Double.parseDouble(value));
    }
  }

  private void dispatch() {
    if (id != null) {
      position.lastEventId = id;
    }
    boolean hasData = data != null && data.size() > 0;
    if (hasData && (type.isEmpty() || type.equals("message"))) {
      onMessage.accept(data.array(), 0, data.size());
    } else if (hasData && type.equals(Constants.ENDPOINT_EVENT)) {
      onEndpoint.accept(data.toString(UTF_8));
    }
    data = null;
    dataBytes = 0;
    type = "";
  }
}
