package sextet;

import java.time.Duration;

/**
 * Where a stream of events can be resumed, and how long the server wants the client to wait first.
 */
final class EventPosition {
  volatile String lastEventId = "";

  /** Null unless the server has said. */
  volatile Duration retry;
}
