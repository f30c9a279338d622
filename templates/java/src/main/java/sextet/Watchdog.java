package sextet;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Timers that seldom fire. A scheduled executor would wake its thread for every call. This one
 * sleeps on towards a timer that was cancelled, so the later timers that follow cost no wake-up.
 */
final class Watchdog {
  private final Set<Timer> timers = new HashSet<>();
  private long nextWake = Clock.NEVER;
  private boolean closed;

  /** The action must not block. */
  synchronized Timer at(long due, Runnable action) {
    Timer timer = new Timer(due, action);
    timers.add(timer);
    if (due < nextWake) {
      nextWake = due;
      notifyAll();
    }
    return timer;
  }

  synchronized void close() {
    closed = true;
    notifyAll();
  }

  void run() {
    try {
      for (List<Timer> due = awaitDue(); due != null; due = awaitDue()) {
        due.forEach(timer -> timer.action.run());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns null once closed. */
  private synchronized List<Timer> awaitDue() throws InterruptedException {
    while (!closed && Clock.now() < nextWake) {
      TimeUnit.NANOSECONDS.timedWait(this, nextWake - Clock.now());
    }
    if (closed) {
      return null;
    }
    long now = Clock.now();
    List<Timer> due = new ArrayList<>();
    nextWake = Clock.NEVER;
    for (Timer timer : timers) {
      if (timer.due <= now) {
        due.add(timer);
      } else {
        nextWake = Math.min(nextWake, timer.due);
      }
    }
    due.forEach(timers::remove);
    return due;
  }

  final class Timer {
    private final Runnable action;
    private volatile long due;

    private Timer(long due, Runnable action) {
      this.due = due;
      this.action = action;
    }

    void postpone(long later) {
      due = later;
    }

    void cancel() {
      synchronized (Watchdog.this) {
        timers.remove(this);
      }
    }
  }
}
