package sextet;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Runs jobs one at a time, in order, and never on the thread that queues them. */
final class CallbackQueue {
  private final Workers workers;
  private final long limit;
  private final Consumer<Throwable> onError;
  private final LongConsumer onDropped;
  private final Queue<Runnable> jobs = new ArrayDeque<>();
  private long dropped;
  private boolean running;

  CallbackQueue(Workers workers, long limit, Consumer<Throwable> onError, LongConsumer onDropped) {
    this.workers = workers;
    this.limit = limit;
    this.onError = onError;
    this.onDropped = onDropped;
  }

  /** Drops the job if the queue is full. */
  synchronized void offer(Runnable job) {
    if (jobs.size() < limit) {
      add(job);
    } else {
      dropped++;
    }
  }

  /** For a job that a thread waits for, so that the number of threads bounds them. */
  synchronized void add(Runnable job) {
    jobs.add(job);
    if (!running) {
      running = workers.start(this::run);
    }
  }

  synchronized void remove(Runnable job) {
    jobs.remove(job);
  }

  synchronized void clear() {
    jobs.clear();
    dropped = 0;
  }

  synchronized boolean isIdle() {
    return !running;
  }

  private void run() {
    for (Runnable job = next(); job != null; job = next()) {
      try {
        job.run();
      } catch (Throwable e) {
        onError.accept(e);
      }
      // A job that leaves its thread interrupted must not cancel the calls of the next.
      Thread.interrupted();
    }
  }

  private synchronized Runnable next() {
    if (jobs.isEmpty() && dropped > 0) {
      long count = dropped;
      dropped = 0;
      return () -> onDropped.accept(count);
    }
    running = !jobs.isEmpty();
    return jobs.poll();
  }
}
