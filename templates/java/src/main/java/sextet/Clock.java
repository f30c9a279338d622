package sextet;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;

/** Moments as nanoseconds that start near zero, so that they compare as plain numbers. */
final class Clock {
  static final long NEVER = Long.MAX_VALUE;

  /** More would overflow the factor of a back-off. */
  private static final int MAX_DOUBLINGS = 29;

  private static final long ORIGIN = System.nanoTime();

  private Clock() {}

  static long now() {
    return System.nanoTime() - ORIGIN;
  }

  static long after(Duration delay) {
    long now = now();
    return now + Math.min(Math.max(NANOSECONDS.convert(delay), 0), NEVER - now);
  }

  static Duration doubled(Duration delay, int times) {
    // Converting caps it, so that the product fits.
    return Duration.ofNanos(NANOSECONDS.convert(delay))
        .multipliedBy(1L << Math.min(times, MAX_DOUBLINGS));
  }

  /** Waits until the latch opens, the moment comes or the thread is interrupted, which it stays. */
  static boolean await(CountDownLatch latch, long limit) {
    try {
      return latch.await(limit - now(), NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
