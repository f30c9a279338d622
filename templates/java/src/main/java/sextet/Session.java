package sextet;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import sextet.Choices.RetryLoss;
import sextet.Waiter.Attempt;
import sextet.Waiter.Listening;
import sextet.Waiter.Purpose;
import sextet.Wire.ReplyStream;

/**
 * Keeps a connection to one endpoint, opens a new one when it is lost, and sends requests again
 * when that is safe.
 */
final class Session {
  /** What concerns the rest of the client. */
  interface Events extends Rpc.Events {
    void onConnected();
  }

  final Context context;
  final Answers answers;

  private final Settings settings;
  private final Events events;
  private final Rpc rpc;
  private volatile Server server;
  private volatile Link current;
  private volatile LoggingLevel logLevel;
  private CompletableFuture<Link> opening;
  private boolean closed;

  Session(Settings settings, Wire.Factory factory, Events events) {
    this.settings = settings;
    this.events = events;
    this.context = new Context(settings);
    this.answers = new Answers(context);
    this.rpc = new Rpc(context, answers, factory, events);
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
    return isUsable(link) ? link : context.await(call, open());
  }

  boolean isModern() {
    return server.era() == Era.MODERN;
  }

  /** Whether requests carry headers that mirror their body. */
  boolean mirrorsHeaders() {
    return rpc.wire.isHttp() && isModern();
  }

  /** A request that has no rounds and no cache. */
  <P, R> R invoke(Operation<P, R> operation, P params, Call call) {
    return invoke(operation, params, call, operation.read());
  }

  <P, R> R invoke(Operation<P, ?> operation, P params, Call call, Function<Input, R> reader) {
    Json raw = exchange(operation, params, call);
    Results.actionFor(operation, raw);
    return Results.decode(operation.method(), raw, reader);
  }

  /** Returns the raw result. It sends the request as often as the retry table says. */
  <P> Json exchange(Operation<P, ?> operation, P params, Call call) {
    for (int attempt = 1; ; attempt++) {
      try {
        return send(link(call), operation, params, call);
      } catch (Lost lost) {
        prepareRetry(operation, lost, attempt, call);
      }
    }
  }

  /** Sends once, on this link. It throws an McpException or Lost. */
  <P> Json send(Link link, Operation<P, ?> operation, P params, Call call) {
    try {
      return rpc.request(operation, params, attempt(link, operation, call), null);
    } catch (Lost lost) {
      if (lost.loss == RetryLoss.SESSION_EXPIRED) {
        forget(link, lost.error);
      }
      throw lost;
    }
  }

  /** Sends a request whose outcome nobody waits for. Closing lets it go out first. */
  <P> void sendAndForget(Operation<P, ?> operation, P params, Call call) {
    Link link = current;
    if (isUsable(link)) {
      rpc.sendAndForget(operation, params, attempt(link, operation, call));
    }
  }

  /**
   * Holds a modern listen request open until it ends or is stopped. It throws an McpException or
   * Lost.
   */
  void listen(SubscriptionFilter filter, Call call, Listening listening) {
    Link link = link(call);
    if (!listening.stop().isDone()) {
      var params = new SubscriptionsListenRequestParams(filter);
      rpc.request(Operations.LISTEN, params, attempt(link, Operations.LISTEN, call), listening);
    }
  }

  /** See {@link Wire#listen}. */
  ReplyStream openSideStream(Link link, EventPosition position, Consumer<RuntimeException> onEnd) {
    return rpc.wire.listen(link, position, onEnd);
  }

  /** Gives up a link that the server no longer knows. */
  void forget(Link link, McpException error) {
    synchronized (this) {
      if (current != link) {
        return;
      }
      current = null;
    }
    events.onDisconnected(error);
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
    Call call = Call.start(Operations.SET_LEVEL.method(), options);
    Link link = link(call);
    if (link.modern) {
      link.setLogLevel(level);
    } else {
      invoke(Operations.SET_LEVEL, new SetLevelRequestParams(level), call);
    }
    logLevel = level;
  }

  void setRoots(List<Root> roots) {
    if (context.isClosing()) {
      throw Messages.clientClosed();
    }
    answers.setRoots(roots);
    // A modern server asks each time, and so does a new session.
    Link link = current;
    if (isUsable(link) && !link.modern) {
      rpc.announce(link, Notifications.ROOTS_CHANGED);
    }
  }

  void close() {
    Link link;
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      link = current;
      current = null;
    }
    // A thread whose call was cancelled is still interrupted, and must yet wait for a clean end.
    boolean interrupted = Thread.interrupted();
    long limit = Clock.after(settings.closeTimeout);
    context.beginClosing();
    rpc.close();
    events.onDisconnected(Messages.clientClosed());
    rpc.wire.close(link);
    context.close(limit);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean isUsable(Link link) {
    return link != null && link.epoch == rpc.epoch();
  }

  /** Calls share the work, which has a thread of its own so that cancelling one fails no other. */
  private synchronized CompletableFuture<Link> open() {
    if (closed) {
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

  private Attempt attempt(Link link, Operation<?, ?> operation, Call call) {
    String method = link.modern ? operation.modernMethod() : operation.legacyMethod();
    if (method == null) {
      throw Messages.notInEra(operation.method(), server.era().value());
    }
    Duration own = call.options().timeout;
    TimeLimit timeout =
        own == null ? operation.timeout().apply(settings) : new TimeLimit(own, "timeout");
    Settings.requirePositive(timeout.duration(), timeout.option());
    return new Attempt(call, link, method, timeout, Purpose.CALL);
  }

  /** Returns when the request may be sent again, and throws if it may not. */
  private void prepareRetry(Operation<?, ?> operation, Lost lost, int attempt, Call call) {
    boolean waitIsShort =
        lost.retryAfter == null || lost.retryAfter.compareTo(settings.maxRetryAfter) <= 0;
    boolean canRetry = attempt < settings.maxAttempts && waitIsShort;
    switch (Decisions.decideRetry(
        lost.loss, operation.repeatable() || call.repeatable(), canRetry)) {
      case FAIL_UNKNOWN ->
          throw Messages.outcomeUnknown(operation.method(), lost.error.getMessage())
              .causedBy(lost.error);
      case REPORT -> throw lost.error;
      case RESEND_NOW -> {}
      case WAIT_AND_RESEND -> {
        Duration backOff = Clock.doubled(settings.retryDelay, attempt - 1);
        context.pause(call, lost.retryAfter == null ? backOff : lost.retryAfter);
      }
    }
  }

  private Link connect() {
    var connection =
        new Negotiation(rpc, settings, answers).connect(server == null ? null : server.era());
    server = connection.server();
    restoreLogLevel(connection.link());
    synchronized (this) {
      if (closed) {
        throw Messages.clientClosed();
      }
      current = connection.link();
      opening = null;
    }
    events.onConnected();
    return connection.link();
  }

  private void restoreLogLevel(Link link) {
    LoggingLevel level = logLevel;
    if (level != null && link.modern) {
      link.setLogLevel(level);
    } else if (level != null && offers(Operations.SET_LEVEL)) {
      try {
        Call call = Call.plain(Operations.SET_LEVEL.method());
        send(link, Operations.SET_LEVEL, new SetLevelRequestParams(level), call);
      } catch (Lost lost) {
        throw lost.error;
      } catch (McpException e) {
        context.warn(Messages.logLevelRefused(e.getMessage()));
      }
    }
  }
}
