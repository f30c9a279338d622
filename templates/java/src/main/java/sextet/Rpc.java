package sextet;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import sextet.Decisions.CancelAction;
import sextet.Decisions.RetryLoss;
import sextet.Transport.Outgoing;
import sextet.Waiter.Attempt;
import sextet.Waiter.Purpose;

/** JSON-RPC over one transport: pairs responses with requests, and routes everything else. */
final class Rpc implements Transport.Receiver {
  final Transport transport;

  private final Context context;
  private final Map<Long, Waiter> waiters = new ConcurrentHashMap<>();
  private final AtomicLong lastId = new AtomicLong();
  private volatile Waiter probe;

  /** The link of the latest request, on which the server's own requests are answered. */
  private volatile Link latestLink;

  /** Counts the connections that were lost. */
  private volatile int epoch;

  private volatile McpException lastLoss;
  private volatile boolean closed;

  Rpc(Context context, Transport.Factory factory) {
    this.context = context;
    this.transport = factory.create(context, this);
  }

  int epoch() {
    return epoch;
  }

  /** Throws an McpException, or Lost if no response came. */
  <P, R> R request(Operation<P, R> operation, P params, Attempt attempt) {
    long id = lastId.incrementAndGet();
    Link link = attempt.link();
    Json text =
        link.request(
            id,
            attempt.method(),
            out -> operation.writeMembers().accept(params, out),
            attempt.call().options());
    String name = operation.name() == null ? null : operation.name().apply(params);
    Envelope response =
        exchange(
            new Waiter(id, attempt, context), new Outgoing(text, link, attempt.method(), name));
    if (Json.isSet(response.error)) {
      throw Results.error(attempt.method(), response);
    }
    return Results.read(operation, response.result, context);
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
    waiters.values().forEach(waiter -> waiter.fail(failure));
  }

  void close() {
    closed = true;
    waiters.values().forEach(waiter -> waiter.fail(Messages.clientClosed()));
  }

  private Envelope exchange(Waiter waiter, Outgoing message) {
    waiter.startTimer(() -> abandon(waiter, expiry(waiter.attempt)));
    waiters.put(waiter.id, waiter);
    latestLink = message.link();
    if (waiter.attempt.purpose() == Purpose.PROBE) {
      probe = waiter;
    }
    try {
      // These come after the waiter is listed, so a close or a loss cannot slip between.
      if (closed) {
        waiter.fail(Messages.clientClosed());
      } else if (message.link().epoch != epoch) {
        waiter.fail(new Lost(RetryLoss.UNSENT, lastLoss));
      } else {
        transport.request(waiter, message);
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
      case NOTIFICATION -> onNotification(message.method, message.params);
      case REQUEST -> onRequest(message.id, message.method);
      case IGNORE -> {}
    }
  }

  private void onNotification(String method, Json params) {
    try {
      if (method.equals(Notifications.PROGRESS)) {
        onProgress(Progress.fromJson(params));
        return;
      }
      Runnable job = context.settings.bindNotification(method, params);
      if (job != null) {
        context.callbacks.offer(job);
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

  private void onRequest(Json rawId, String method) {
    Link link = latestLink;
    // While the probe is out, the server may still turn out to be legacy.
    boolean modern = link == null || (link.modern && waitingProbe() == null);
    Json id;
    try {
      id = rawId.read(Input::json);
    } catch (IllegalArgumentException e) {
      context.warn(Messages.notificationIgnored(method, e.getMessage()));
      return;
    }
    switch (Decisions.decideServerRequest(modern, method.equals(Operations.PING.method()))) {
      case PONG -> post(Envelope.response(id, new EmptyResult()), link, null);
      case REFUSE ->
          post(
              Envelope.refusal(
                  id, new RpcError(RpcCode.METHOD_NOT_FOUND, Messages.noHandler(method))),
              link,
              null);
      case IGNORE -> {}
    }
  }

  private Waiter waitingProbe() {
    Waiter waiter = probe;
    return waiter == null || waiter.isDone() ? null : waiter;
  }

  private static McpException expiry(Attempt attempt) {
    if (attempt.call().deadline() <= Clock.now()) {
      return Messages.deadlinePassed(attempt.call().method());
    }
    TimeLimit timeout = attempt.timeout();
    return Messages.idleTimeout(attempt.method(), timeout.duration().toMillis(), timeout.option());
  }

  /** Fails a request that is still out, and tells the server. */
  private void abandon(Waiter waiter, McpException error) {
    Link link = waiter.attempt.link();
    boolean handshake = waiter.attempt.purpose() != Purpose.CALL;
    CancelAction action = Decisions.decideCancel(link.modern, transport.isHttp(), handshake);
    // The notice is queued before the caller wakes, since it may close the client at once.
    if (!waiter.isDone() && action == CancelAction.NOTIFY_AND_DROP_STREAM) {
      Jsonable params = CancelledNotificationParams.builder().requestId(Json.of(waiter.id)).build();
      post(Envelope.notification(Notifications.CANCELLED, params), link, Notifications.CANCELLED);
    }
    waiter.fail(error);
  }

  private void post(Json text, Link link, String method) {
    if (link.epoch == epoch) {
      transport.post(new Outgoing(text, link, method, null));
    }
  }
}
