package sextet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

/**
 * Finds the members of an object or the elements of an array by matching brackets and quotes, at
 * any depth and without decoding. What it steps over is validated when it is read.
 */
final class Skim {
  private final byte[] bytes;
  private final int limit;
  private final char closer;
  private int position;
  private int keyStart;
  private int keyEnd;
  private int valueStart = -1;

  private Skim(Json json, char closer) {
    this.bytes = json.bytes;
    this.limit = json.to;
    this.closer = closer;
    this.position = json.from + 1;
  }

  static Skim members(Json json) {
    if (!json.isObject()) {
      throw new IllegalArgumentException("the value is not an object");
    }
    return new Skim(json, '}');
  }

  static Skim elements(Json json) {
    if (!json.isArray()) {
      throw new IllegalArgumentException("the value is not a list");
    }
    return new Skim(json, ']');
  }

  /** The bytes as a value that nothing has checked yet, or null if they are only white space. */
  static Json trim(byte[] bytes, int from, int to) {
    int start = from;
    int end = to;
    while (start < end && isSpace(bytes[start])) {
      start++;
    }
    while (start < end && isSpace(bytes[end - 1])) {
      end--;
    }
    return start == end ? null : new Json(bytes, start, end);
  }

  /** Moves to the next member or element, and returns whether there is one. */
  boolean next() {
    if (peek() == closer) {
      return false;
    }
    if (valueStart >= 0) {
      expect(',');
    }
    if (closer == '}') {
      expect('"');
      keyStart = position - 1;
      keyEnd = stringEnd(bytes, keyStart, limit);
      position = keyEnd;
      expect(':');
    }
    peek();
    valueStart = position;
    position = valueEnd(bytes, valueStart, limit);
    return true;
  }

  /** Whether the closing bracket, which {@link #next} has reached, is the last of the input. */
  boolean isAtEnd() {
    return position == limit - 1;
  }

  String key() {
    return text(new Json(bytes, keyStart, keyEnd));
  }

  Json value() {
    return new Json(bytes, valueStart, position);
  }

  /** The value of a string. Plain ASCII needs no parser. */
  static String text(Json string) {
    for (int at = string.from; at < string.to; at++) {
      if (string.bytes[at] < ' ' || string.bytes[at] == '\\') {
        return string.asString();
      }
    }
    return new String(string.bytes, string.from + 1, string.to - string.from - 2, ISO_8859_1);
  }

  static int valueEnd(byte[] bytes, int start, int limit) {
    return switch (bytes[start]) {
      case '"' -> stringEnd(bytes, start, limit);
      case '{', '[' -> containerEnd(bytes, start, limit);
      case ',', '}', ']' -> throw broken();
      default -> wordEnd(bytes, start, limit);
    };
  }

  private static int stringEnd(byte[] bytes, int start, int limit) {
    int at = start + 1;
    while (at < limit) {
      byte next = bytes[at++];
      if (next == '"') {
        return at;
      }
      if (next == '\\') {
        at++;
      }
    }
    throw broken();
  }

  private static int containerEnd(byte[] bytes, int start, int limit) {
    int depth = 0;
    int at = start;
    while (at < limit) {
      byte next = bytes[at];
      at = next == '"' ? stringEnd(bytes, at, limit) : at + 1;
      if (next == '{' || next == '[') {
        depth++;
      } else if ((next == '}' || next == ']') && --depth == 0) {
        return at;
      }
    }
    throw broken();
  }

  private static int wordEnd(byte[] bytes, int start, int limit) {
    int at = start;
    while (at < limit
        && bytes[at] != ','
        && bytes[at] != '}'
        && bytes[at] != ']'
        && !isSpace(bytes[at])) {
      at++;
    }
    return at;
  }

  private void expect(char wanted) {
    if (peek() != wanted) {
      throw broken();
    }
    position++;
  }

  private byte peek() {
    while (position < limit && isSpace(bytes[position])) {
      position++;
    }
    if (position == limit) {
      throw broken();
    }
    return bytes[position];
  }

  private static boolean isSpace(byte value) {
    return value == ' ' || value == '\n' || value == '\r' || value == '\t';
  }

  static IllegalArgumentException broken() {
    return new IllegalArgumentException("the text is not JSON");
  }
}
