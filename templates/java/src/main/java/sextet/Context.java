package sextet;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** What the parts of one client share: its settings, threads, timers and queue of callbacks. */
final class Context {
  final Settings settings;
  final Workers workers = new Workers();

  /** For the user's code that may block for ever. Closing interrupts it, and does not wait. */
  final Workers handlers = new Workers();

  final Watchdog watchdog = new Watchdog();
  final CallbackQueue callbacks;

  private final Map<Thread, CompletableFuture<?>> waits = new ConcurrentHashMap<>();
  private volatile boolean closing;

  Context(Settings settings) {
    this.settings = settings;
    this.callbacks = newQueue();
  }

  CallbackQueue newQueue() {
    return new CallbackQueue(
        workers,
        settings.maxQueuedCallbacks,
        error -> warn(Messages.callbackFailed(McpException.causeOf(error))),
        count -> warn(Messages.callbacksDropped(count)));
  }

  void warn(String text) {
    callbacks.offer(() -> deliverWarning(text));
  }

  /**
   * Waits for the future, and returns null if {@code limit} comes first. It throws when the call is
   * cancelled or past its deadline, and when the client closes.
   */
  <T> T await(Call call, CompletableFuture<T> future, long limit) {
    waits.put(Thread.currentThread(), future);
    try {
      if (closing) {
        throw Messages.clientClosed();
      }
      return future.get(Math.min(limit, call.deadline()) - Clock.now(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Messages.callCancelled(call.method());
    } catch (TimeoutException e) {
      call.check();
      return null;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Lost lost) {
        throw lost;
      }
      if (e.getCause() instanceof McpException error) {
        // Its own trace would not lead to the call.
        error.fillInStackTrace();
        throw error;
      }
      throw new IllegalStateException(e.getCause());
    } finally {
      waits.remove(Thread.currentThread());
    }
  }

  <T> T await(Call call, CompletableFuture<T> future) {
    return await(call, future, Clock.NEVER);
  }

  void pause(Call call, Duration delay) {
    await(call, new CompletableFuture<>(), Clock.after(delay));
  }

  boolean isClosing() {
    return closing;
  }

  /** Ends every wait, now and from now on. */
  void beginClosing() {
    closing = true;
    waits.values().forEach(wait -> wait.completeExceptionally(Messages.clientClosed()));
  }

  /** As for a child process, the last quarter of the time to close is for letting go. */
  long farewellLimit() {
    return Clock.after(settings.closeTimeout.minus(settings.closeTimeout.dividedBy(4)));
  }

  /** Takes the client's and the call's secrets out of text that a server wrote. */
  String redact(String text, CallOptions options) {
    String rest = Headers.redact(text, options.headers);
    return settings.headers == null ? rest : Headers.redact(rest, settings.headers);
  }

  /** Callbacks that are already queued get until {@code limit} to run. */
  void close(long limit) {
    watchdog.close();
    handlers.close(Clock.now());
    workers.close(limit);
    callbacks.clear();
  }

  private void deliverWarning(String text) {
    if (settings.onWarning == null) {
      log(text);
      return;
    }
    try {
      settings.onWarning.accept(text);
    } catch (Throwable e) {
      // Reporting this to the same callback would loop.
      log(Messages.callbackFailed(McpException.causeOf(e)));
    }
  }

  private static void log(String text) {
    System.getLogger(Context.class.getPackageName()).log(System.Logger.Level.WARNING, text);
  }
}
