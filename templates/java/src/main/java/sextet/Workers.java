package sextet;

import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** All the threads of one client. They are daemons, and end when it closes. */
final class Workers {
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private final ExecutorService pool = Executors.newCachedThreadPool(this::newThread);

  /** Returns false, and runs nothing, once closed. */
  boolean start(Runnable task) {
    try {
      pool.execute(task);
      return true;
    } catch (RejectedExecutionException e) {
      return false;
    }
  }

  /** Cancelling the future interrupts the task. */
  <T> CompletableFuture<T> supplyAsync(Supplier<T> task) {
    CompletableFuture<T> future = new CompletableFuture<>();
    AtomicBoolean finished = new AtomicBoolean();
    Future<?> running;
    try {
      running = pool.submit(() -> complete(future, task, finished));
    } catch (RejectedExecutionException e) {
      return CompletableFuture.failedFuture(Messages.clientClosed());
    }
    // This also covers a future that its user completed, as orTimeout does.
    future.whenComplete(
        (result, error) -> {
          if (!finished.get()) {
            running.cancel(true);
          }
        });
    return future;
  }

  CompletableFuture<Void> runAsync(Runnable task) {
    return supplyAsync(
        () -> {
          task.run();
          return null;
        });
  }

  /** Waits for the other threads until {@code limit}, and interrupts those that are left. */
  void close(long limit) {
    pool.shutdown();
    threads.remove(Thread.currentThread());
    try {
      for (Thread thread : threads) {
        TimeUnit.NANOSECONDS.timedJoin(thread, limit - Clock.now());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    threads.forEach(Thread::interrupt);
  }

  private static <T> void complete(
      CompletableFuture<T> future, Supplier<T> task, AtomicBoolean finished) {
    try {
      T result = task.get();
      finished.set(true);
      future.complete(result);
    } catch (Throwable e) {
      finished.set(true);
      future.completeExceptionally(e);
    }
  }

  private Thread newThread(Runnable task) {
    threads.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
    Thread thread = new Thread(task, Constants.SDK_INFO.name());
    thread.setDaemon(true);
    threads.add(thread);
    return thread;
  }
}
