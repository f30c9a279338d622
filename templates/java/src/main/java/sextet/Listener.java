package sextet;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import sextet.Choices.ListenerEnd;

/** Keeps one connection's subscriptions in step with a filter. One thread at a time updates it. */
interface Listener {
  /**
   * Hears that a stream has ended. {@code retry} is the wait that the server asked for, or null.
   */
  interface OnEnd {
    void accept(ListenerEnd end, McpException error, Duration retry);
  }

  Link link();

  /**
   * Returns when the server has confirmed the filter, with the reason for each URI or list that it
   * will not report on. It throws an McpException or Lost if the whole filter fails.
   */
  Map<String, McpException> update(SubscriptionFilter filter);

  /** Any thread may call this. */
  void close();

  static ListenerEnd endOf(RuntimeException failure) {
    if (failure instanceof Lost) {
      return ListenerEnd.LOST;
    }
    return Lost.errorOf(failure).kind() == ErrorKind.TIMEOUT
        ? ListenerEnd.UNREACHABLE
        : ListenerEnd.REFUSED;
  }

  static boolean isEmpty(SubscriptionFilter filter) {
    return filter.equals(new SubscriptionFilter());
  }

  static List<String> urisOf(SubscriptionFilter filter) {
    return Objects.requireNonNullElse(filter.resourceSubscriptions(), List.of());
  }
}
