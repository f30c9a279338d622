package sextet;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import sextet.Choices.CancelAction;
import sextet.Choices.RetryLoss;
import sextet.Waiter.Attempt;
import sextet.Waiter.Listening;
import sextet.Waiter.Purpose;
import sextet.Wire.Outgoing;

/** JSON-RPC over one wire: pairs responses with requests, and routes everything else. */
final class Rpc implements Wire.Receiver {
  /** What concerns the rest of the client. */
  interface Events {
    /** Runs before the user's callback for the notification is queued. */
    void onNotification(String method, Json params);

    void onDisconnected(McpException error);
  }

  final Wire wire;

  private final Context context;
  private final Events events;
  private final Inbound inbound;
  private final Map<Long, Waiter> waiters = new ConcurrentHashMap<>();
  private final AtomicLong lastId = new AtomicLong();
  private volatile Waiter probe;

  /** The link of the latest request, on which the server's own requests are answered. */
  private volatile Link latestLink;

  /** Counts the connections that were lost. */
  private volatile int epoch;

  private volatile McpException lastLoss;
  private volatile boolean closed;

  Rpc(Context context, Answers answers, Wire.Factory factory, Events events) {
    this.context = context;
    this.events = events;
    this.inbound =
        new Inbound(context, answers, () -> waiters.values().forEach(Waiter::restartTimer));
    this.wire = factory.create(context, this);
  }

  int epoch() {
    return epoch;
  }

  /** Returns the raw result. Throws an McpException, or Lost if no response came. */
  <P> Json request(Operation<P, ?> operation, P params, Attempt attempt, Listening listening) {
    long id = lastId.incrementAndGet();
    Outgoing message = outgoing(id, operation, params, attempt);
    Envelope response = exchange(new Waiter(id, attempt, listening, context), message);
    if (Json.isSet(response.error)) {
      throw Results.error(attempt, response, context);
    }
    if (response.result == null) {
      throw Messages.malformed(attempt.method(), "the result is missing");
    }
    return response.result;
  }

  /** Sends a request whose response is ignored. */
  <P> void sendAndForget(Operation<P, ?> operation, P params, Attempt attempt) {
    post(outgoing(lastId.incrementAndGet(), operation, params, attempt));
  }

  /** Sends a notification that has no params, ahead of any later request. */
  void announce(Link link, String method) {
    wire.postFirst(
        new Outgoing(Envelope.notification(method, null), link, method, null, Call.plain(method)));
  }

  @Override
  public void receive(List<Envelope> messages, Waiter owner) {
    for (Envelope message : messages) {
      route(message, owner == null ? waitingProbe() : owner);
    }
  }

  @Override
  public synchronized void disconnect(RuntimeException failure) {
    lastLoss = Lost.errorOf(failure);
    epoch++;
    List<Waiter> lost = List.copyOf(waiters.values());
    inbound.cancelAll();
    // A caller that wakes must not find what was cached for the old connection.
    events.onDisconnected(lastLoss);
    lost.forEach(waiter -> waiter.fail(failure));
  }

  void close() {
    closed = true;
    inbound.cancelAll();
    waiters.values().forEach(waiter -> waiter.fail(Messages.clientClosed()));
  }

  private static <P> Outgoing outgoing(
      long id, Operation<P, ?> operation, P params, Attempt attempt) {
    Link link = attempt.link();
    Json text =
        link.request(
            id,
            attempt.method(),
            out -> operation.writeMembers().accept(params, out),
            attempt.call().options());
    String name = operation.name() == null ? null : operation.name().apply(params);
    return new Outgoing(text, link, attempt.method(), name, attempt.call());
  }

  private Envelope exchange(Waiter waiter, Outgoing message) {
    waiter.startTimer(() -> expire(waiter));
    waiters.put(waiter.id, waiter);
    latestLink = message.link();
    if (waiter.attempt.purpose() == Purpose.PROBE) {
      probe = waiter;
    }
    if (waiter.listening != null) {
      waiter.listening.stop().thenRun(() -> abandon(waiter, Messages.listenerEnded()));
    }
    try {
      // These come after the waiter is listed, so a close or a loss cannot slip between.
      if (closed) {
        waiter.fail(Messages.clientClosed());
      } else if (message.link().epoch != epoch) {
        waiter.fail(new Lost(RetryLoss.UNSENT, lastLoss));
      } else {
        wire.request(waiter, message);
      }
      return waiter.await();
    } finally {
      if (!waiter.isDone()) {
        // The thread was interrupted, or the progress callback threw.
        abandon(waiter, Messages.callCancelled(message.method()));
      }
      waiters.remove(waiter.id);
    }
  }

  private void route(Envelope message, Waiter owner) {
    Waiter waiter = waiters.get(Envelope.requestId(message.id));
    boolean hasMethod = message.method != null;
    boolean isPending = waiter != null && !waiter.isDone();
    switch (Decisions.decideInbound(
        hasMethod, Json.isSet(message.id), isPending, Json.isSet(message.error), owner != null)) {
      case RESPONSE -> waiter.settle(message);
      case ERROR_FOR_OWNER -> owner.settle(message);
      case NOTIFICATION -> onNotification(message.method, message.params, owner);
      case REQUEST -> onRequest(message, owner);
      case IGNORE -> {}
    }
  }

  private void onNotification(String method, Json params, Waiter owner) {
    try {
      switch (method) {
        case Notifications.PROGRESS -> onProgress(Progress.fromJson(params));
        case Notifications.SUBSCRIPTIONS_ACKNOWLEDGED ->
            onAcknowledged(SubscriptionsAcknowledgedNotificationParams.fromJson(params), owner);
        case Notifications.CANCELLED ->
            onCancelled(CancelledNotificationParams.fromJson(params).requestId());
        default -> {
          events.onNotification(method, params);
          Runnable job = context.settings.bindNotification(method, params);
          if (job != null) {
            context.callbacks.offer(job);
          }
        }
      }
    } catch (IllegalArgumentException e) {
      context.warn(Messages.notificationIgnored(method, e.getMessage()));
    }
  }

  private void onProgress(Progress progress) {
    Waiter waiter = waiters.get(Envelope.requestId(progress.progressToken()));
    if (waiter != null) {
      waiter.report(progress);
    }
  }

  private void onAcknowledged(SubscriptionsAcknowledgedNotificationParams params, Waiter owner) {
    Json id = Json.at(params.meta(), List.of(Constants.SUBSCRIPTION_ID_KEY));
    Waiter waiter = Json.isSet(id) ? waiters.get(Envelope.requestId(id)) : owner;
    if (waiter != null) {
      waiter.acknowledge(params.notifications());
    }
  }

  /** A modern server cancels only listen requests, and a legacy one only its own. */
  private void onCancelled(Json id) {
    Waiter waiter = waiters.get(Envelope.requestId(id));
    if (waiter != null && waiter.listening != null) {
      waiter.fail(new Lost(RetryLoss.BROKEN, Messages.listenerEnded()));
    } else {
      inbound.cancel(id);
    }
  }

  private void onRequest(Envelope request, Waiter owner) {
    String method = request.method;
    Link link = latestLink;
    // While the probe is out, the server may still turn out to be legacy.
    boolean modern = link == null || (link.modern && waitingProbe() == null);
    Json id;
    try {
      id = request.id.read(Input::json);
    } catch (IllegalArgumentException e) {
      context.warn(Messages.notificationIgnored(method, e.getMessage()));
      return;
    }
    Consumer<Json> respond = text -> post(new Outgoing(text, link, null, null, Call.plain(method)));
    switch (Decisions.decideServerRequest(modern, method.equals(ServerRequests.PING))) {
      case PONG -> respond.accept(Envelope.response(id, new EmptyResult()));
      case ANSWER -> inbound.start(id, request, owner, respond);
      case IGNORE -> {}
    }
  }

  private Waiter waitingProbe() {
    Waiter waiter = probe;
    return waiter == null || waiter.isDone() ? null : waiter;
  }

  private void expire(Waiter waiter) {
    Attempt attempt = waiter.attempt;
    TimeLimit timeout = attempt.timeout();
    if (attempt.call().isOverdue()) {
      abandon(waiter, Messages.deadlinePassed(attempt.call().method()));
    } else if (inbound.isBusy()) {
      // Nothing says which call a legacy server's question belongs to, so all timeouts rest.
      waiter.startTimer(() -> expire(waiter));
    } else {
      abandon(
          waiter,
          Messages.idleTimeout(attempt.method(), timeout.duration().toMillis(), timeout.option()));
    }
  }

  /** Fails a request that is still out, and tells the server. */
  private void abandon(Waiter waiter, McpException error) {
    Link link = waiter.attempt.link();
    boolean handshake = waiter.attempt.purpose() != Purpose.CALL;
    CancelAction action = Decisions.decideCancel(link.modern, wire.isHttp(), handshake);
    // The notice is queued before the caller wakes, since it may close the client at once.
    if (!waiter.isDone() && action == CancelAction.NOTIFY_AND_DROP_STREAM) {
      Jsonable params = CancelledNotificationParams.builder().requestId(Json.of(waiter.id)).build();
      String method = Notifications.CANCELLED;
      post(
          new Outgoing(
              Envelope.notification(method, params),
              link,
              method,
              null,
              waiter.attempt.call().followUp()));
    }
    inbound.cancelOwnedBy(waiter);
    waiter.fail(error);
  }

  private void post(Outgoing message) {
    if (message.link().epoch == epoch) {
      wire.post(message);
    }
  }
}
