package sextet;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import sextet.Wire.ReplyStream;

/**
 * One sending of one request, which the thread that made it waits for. The first outcome counts.
 */
final class Waiter {
  /** The two requests that open a connection are treated apart. */
  enum Purpose {
    CALL,
    PROBE,
    INITIALIZE
  }

  /** What is sent, and on which terms. */
  record Attempt(Call call, Link link, String method, TimeLimit timeout, Purpose purpose) {}

  /** What a listen request has besides. Completing {@code stop} ends it. */
  record Listening(CompletableFuture<Void> stop, Consumer<SubscriptionFilter> onAcknowledged) {}

  final long id;
  final Attempt attempt;

  /** Null unless it is a listen request. */
  final Listening listening;

  private final Context context;
  private final Thread caller = Thread.currentThread();
  private Watchdog.Timer timer;
  private ReplyStream stream;
  private Queue<Progress> reports;
  private long droppedReports;
  private boolean acknowledged;
  private Envelope response;
  private RuntimeException failure;
  private volatile boolean done;

  Waiter(long id, Attempt attempt, Listening listening, Context context) {
    this.listening = listening;
    this.id = id;
    this.attempt = attempt;
    this.context = context;
  }

  CallOptions options() {
    return attempt.call().options();
  }

  boolean isDone() {
    return done;
  }

  synchronized void startTimer(Runnable onExpiry) {
    if (!done && !acknowledged) {
      timer = context.watchdog.at(expiry(), onExpiry);
    }
  }

  synchronized void restartTimer() {
    timer.postpone(expiry());
  }

  /** From here on a listen request has no timeout. */
  void acknowledge(SubscriptionFilter granted) {
    synchronized (this) {
      if (listening == null || acknowledged || done) {
        return;
      }
      acknowledged = true;
      timer.cancel();
    }
    listening.onAcknowledged().accept(granted);
  }

  /** Returns false if the request has ended already, and so must not be sent. */
  synchronized boolean attach(ReplyStream replyStream) {
    stream = replyStream;
    return !done;
  }

  synchronized void report(Progress progress) {
    if (done) {
      return;
    }
    restartTimer();
    if (options().onProgress == null) {
      return;
    }
    if (reports == null) {
      reports = new ArrayDeque<>();
    }
    if (reports.size() < context.settings.maxQueuedCallbacks) {
      reports.add(progress);
    } else {
      droppedReports++;
    }
    LockSupport.unpark(caller);
  }

  void settle(Envelope message) {
    end(message, null);
  }

  void fail(RuntimeException error) {
    end(null, error);
  }

  /** Runs the progress callback until the response has come. An interrupt makes it throw. */
  Envelope await() {
    while (true) {
      boolean ended = done;
      Progress progress = nextReport();
      if (progress != null) {
        attempt.call().check();
        options().onProgress.accept(progress);
      } else if (ended) {
        return outcome();
      } else if (caller.isInterrupted()) {
        throw Messages.callCancelled(attempt.call().method());
      } else {
        LockSupport.park(this);
      }
    }
  }

  private Envelope outcome() {
    if (droppedReports > 0) {
      context.warn(Messages.callbacksDropped(droppedReports));
    }
    if (failure == null) {
      return response;
    }
    // Another thread may have made it, and its trace would not lead to the call.
    Lost.errorOf(failure).fillInStackTrace();
    throw failure;
  }

  private synchronized Progress nextReport() {
    return reports == null ? null : reports.poll();
  }

  private long expiry() {
    return Math.min(Clock.after(attempt.timeout().duration()), attempt.call().deadline());
  }

  private void end(Envelope message, RuntimeException error) {
    ReplyStream attached;
    synchronized (this) {
      if (done) {
        return;
      }
      response = message;
      failure = error;
      attached = stream;
      timer.cancel();
      done = true;
    }
    if (attached != null && error == null) {
      attached.release();
    } else if (attached != null) {
      attached.drop();
    }
    if (Thread.currentThread() != caller) {
      LockSupport.unpark(caller);
    }
  }
}
