package sextet;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import sextet.Decisions.RetryLoss;
import sextet.Waiter.Attempt;
import sextet.Waiter.Purpose;

/**
 * Keeps a connection to one endpoint, opens a new one when it is lost, and sends requests again
 * when that is safe.
 */
final class Session {
  /** More would overflow the factor of the back-off. */
  private static final int MAX_DOUBLINGS = 30;

  final Context context;

  private final Settings settings;
  private final Rpc rpc;
  private final CountDownLatch closing = new CountDownLatch(1);
  private volatile Server server;
  private volatile Link current;
  private volatile LoggingLevel logLevel;
  private CompletableFuture<Link> opening;

  Session(Settings settings, Transport.Factory factory) {
    this.settings = settings;
    this.context = new Context(settings);
    this.rpc = new Rpc(context, factory);
    this.logLevel = settings.logLevel;
    context.workers.start(context.watchdog::run);
  }

  /** What the latest connection learned. It is set before a client is handed out. */
  Server server() {
    return server;
  }

  /** Returns the open connection, or opens one. */
  Link link(Call call) {
    call.check();
    Link link = current;
    if (isUsable(link)) {
      return link;
    }
    try {
      return open().get(call.deadline() - Clock.now(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Messages.callCancelled(call.method());
    } catch (TimeoutException e) {
      throw Messages.deadlinePassed(call.method());
    } catch (ExecutionException e) {
      if (e.getCause() instanceof McpException error) {
        error.fillInStackTrace();
        throw error;
      }
      throw new IllegalStateException(e.getCause());
    }
  }

  <P, R> R invoke(Operation<P, R> operation, P params, CallOptions options) {
    Call call = Call.start(operation.method(), options);
    for (int attempt = 1; ; attempt++) {
      Link link = link(call);
      try {
        return send(link, operation, params, call);
      } catch (Lost lost) {
        if (lost.loss == RetryLoss.SESSION_EXPIRED) {
          forget(link);
        }
        prepareRetry(operation, lost, attempt, call);
      }
    }
  }

  /**
   * Whether the server announced the operation's capability, or gave no capabilities to judge by.
   */
  boolean offers(Operation<?, ?> operation) {
    ServerCapabilities capabilities = server.capabilities();
    return operation.needs() == null
        || capabilities == null
        || operation.needs().apply(capabilities) != null;
  }

  void setLogLevel(LoggingLevel level, CallOptions options) {
    Link link = link(Call.start(Operations.SET_LEVEL.method(), options));
    if (link.modern) {
      link.setLogLevel(level);
    } else {
      invoke(Operations.SET_LEVEL, new SetLevelRequestParams(level), options);
    }
    logLevel = level;
  }

  void close() {
    Link link;
    synchronized (this) {
      if (isClosed()) {
        return;
      }
      closing.countDown();
      link = current;
      current = null;
    }
    // A thread whose call was cancelled is still interrupted, and must yet wait for a clean end.
    boolean interrupted = Thread.interrupted();
    long limit = Clock.after(settings.closeTimeout);
    rpc.close();
    rpc.transport.close(link);
    context.close(limit);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean isClosed() {
    return closing.getCount() == 0;
  }

  private boolean isUsable(Link link) {
    return link != null && link.epoch == rpc.epoch();
  }

  /** Calls share the work, which has a thread of its own so that cancelling one fails no other. */
  private synchronized CompletableFuture<Link> open() {
    if (isClosed()) {
      throw Messages.clientClosed();
    }
    if (isUsable(current)) {
      return CompletableFuture.completedFuture(current);
    }
    if (opening == null || opening.isDone()) {
      opening = context.workers.supplyAsync(this::connect);
    }
    return opening;
  }

  private synchronized void forget(Link link) {
    if (current == link) {
      current = null;
    }
  }

  private <P, R> R send(Link link, Operation<P, R> operation, P params, Call call) {
    String method = link.modern ? operation.modernMethod() : operation.legacyMethod();
    if (method == null) {
      throw Messages.notInEra(operation.method(), server.era().value());
    }
    Duration own = call.options().timeout;
    TimeLimit timeout =
        own == null ? operation.timeout().apply(settings) : new TimeLimit(own, "timeout");
    Settings.requirePositive(timeout.duration(), timeout.option());
    return rpc.request(operation, params, new Attempt(call, link, method, timeout, Purpose.CALL));
  }

  /** Returns when the request may be sent again, and throws if it may not. */
  private void prepareRetry(Operation<?, ?> operation, Lost lost, int attempt, Call call) {
    boolean waitIsShort =
        lost.retryAfter == null || lost.retryAfter.compareTo(settings.maxRetryAfter) <= 0;
    boolean canRetry = attempt < settings.maxAttempts && waitIsShort;
    switch (Decisions.decideRetry(lost.loss, operation.repeatable(), canRetry)) {
      case FAIL_UNKNOWN ->
          throw Messages.outcomeUnknown(operation.method(), lost.error.getMessage())
              .causedBy(lost.error);
      case REPORT -> throw lost.error;
      case RESEND_NOW -> {}
      case WAIT_AND_RESEND -> {
        Duration backOff =
            settings.retryDelay.multipliedBy(1L << Math.min(attempt - 1, MAX_DOUBLINGS));
        call.await(closing, Clock.after(lost.retryAfter == null ? backOff : lost.retryAfter));
      }
    }
  }

  private Link connect() {
    var connection = new Negotiation(rpc, settings).connect(server == null ? null : server.era());
    server = connection.server();
    restore(connection.link());
    synchronized (this) {
      if (isClosed()) {
        throw Messages.clientClosed();
      }
      current = connection.link();
      opening = null;
    }
    return connection.link();
  }

  /** Gives a new connection the state that the user asked for. */
  private void restore(Link link) {
    if (!link.modern && settings.wantsNotifications()) {
      rpc.transport.listen(link);
    }
    LoggingLevel level = logLevel;
    if (level != null && link.modern) {
      link.setLogLevel(level);
    } else if (level != null && offers(Operations.SET_LEVEL)) {
      try {
        Call call = Call.start(Operations.SET_LEVEL.method(), CallOptions.DEFAULT);
        send(link, Operations.SET_LEVEL, new SetLevelRequestParams(level), call);
      } catch (Lost lost) {
        throw lost.error;
      } catch (McpException e) {
        context.warn(Messages.logLevelRefused(e.getMessage()));
      }
    }
  }
}
