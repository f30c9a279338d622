package sextet;

import java.io.ByteArrayOutputStream;

/** A growing buffer that is read in place. */
final class Bytes extends ByteArrayOutputStream {
  private static final int BYTE_ORDER_MARK_LENGTH = 3;

  Bytes() {
    super(0);
  }

  byte[] array() {
    return buf;
  }

  /** Where the text starts: after the byte order mark, if there is one. */
  int textStart() {
    boolean marked =
        count >= BYTE_ORDER_MARK_LENGTH
            && buf[0] == (byte) 0xef
            && buf[1] == (byte) 0xbb
            && buf[2] == (byte) 0xbf;
    return marked ? BYTE_ORDER_MARK_LENGTH : 0;
  }

  /**
   * Takes the next piece of a stream, which it must not keep. Returns whether the rest is wanted.
   */
  interface Feed {
    boolean feed(byte[] chunk, int length);
  }

  /** Takes a whole message, which it may keep. */
  interface Sink {
    void accept(byte[] bytes, int from, int to);
  }
}
