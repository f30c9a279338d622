package sextet;

import java.util.Map;

/**
 * One call, over all its attempts. It ends early at its deadline, or when its thread is
 * interrupted. A tool's definition may make it repeatable, and give it headers that mirror its
 * arguments.
 */
record Call(
    String method,
    CallOptions options,
    long deadline,
    boolean repeatable,
    Map<String, String> mirrored) {
  static Call start(String method, CallOptions options) {
    long deadline = options.deadline == null ? Clock.NEVER : Clock.after(options.deadline);
    return new Call(method, options, deadline, false, Map.of());
  }

  static Call plain(String method) {
    return start(method, CallOptions.DEFAULT);
  }

  /** A message about a call has its headers and time limits, but not its progress or metadata. */
  Call followUp() {
    CallOptions kept =
        CallOptions.builder().headers(options.headers).timeout(options.timeout).build();
    return new Call(method, kept, deadline, false, Map.of());
  }

  boolean isOverdue() {
    return deadline != Clock.NEVER && deadline <= Clock.now();
  }

  void check() {
    if (Thread.currentThread().isInterrupted()) {
      throw Messages.callCancelled(method);
    }
    if (isOverdue()) {
      throw Messages.deadlinePassed(method);
    }
  }
}
