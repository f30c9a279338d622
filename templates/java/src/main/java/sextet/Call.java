package sextet;

import java.util.concurrent.CountDownLatch;

/**
 * One call, over all its attempts. It ends early at its deadline, or when its thread is
 * interrupted.
 */
record Call(String method, CallOptions options, long deadline) {
  static Call start(String method, CallOptions options) {
    return new Call(
        method, options, options.deadline == null ? Clock.NEVER : Clock.after(options.deadline));
  }

  void check() {
    if (Thread.currentThread().isInterrupted()) {
      throw Messages.callCancelled(method);
    }
    if (deadline != Clock.NEVER && deadline <= Clock.now()) {
      throw Messages.deadlinePassed(method);
    }
  }

  /** Waits for the latch, until {@code limit} at most. */
  void await(CountDownLatch latch, long limit) {
    Clock.await(latch, Math.min(limit, deadline));
    check();
  }
}
