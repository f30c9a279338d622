package sextet;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import sextet.Choices.ListenerEnd;
import sextet.Choices.RetryLoss;
import sextet.Waiter.Listening;

/** One listen request, which a changed filter replaces. */
final class ModernListener implements Listener {
  /** {@code confirmed} gets the refusals when the server acknowledges the request. */
  private record Request(
      SubscriptionFilter filter,
      CompletableFuture<Void> stop,
      CompletableFuture<Map<String, McpException>> confirmed) {}

  private final Link link;
  private final Session session;
  private final OnEnd onEnd;
  private final AtomicReference<Request> open = new AtomicReference<>();

  ModernListener(Link link, Session session, OnEnd onEnd) {
    this.link = link;
    this.session = session;
    this.onEnd = onEnd;
  }

  @Override
  public Link link() {
    return link;
  }

  @Override
  public Map<String, McpException> update(SubscriptionFilter filter) {
    if (Listener.isEmpty(filter)) {
      close();
      return Map.of();
    }
    Call call = Call.plain(Operations.LISTEN.method());
    Request current = open.get();
    Request request =
        current != null && current.filter().equals(filter) ? current : start(filter, call);
    return session.context.await(call, request.confirmed());
  }

  @Override
  public void close() {
    replaceWith(null);
  }

  private Request start(SubscriptionFilter filter, Call call) {
    Request request = new Request(filter, new CompletableFuture<>(), new CompletableFuture<>());
    Listening listening =
        new Listening(
            request.stop(),
            granted -> {
              // The old stream goes only now, so that no change falls between the two.
              replaceWith(request);
              request.confirmed().complete(notGranted(filter, granted));
            });
    session.context.workers.start(
        () -> {
          try {
            session.listen(filter, call, listening);
            end(request, ListenerEnd.ENDED, new Lost(RetryLoss.BROKEN, Messages.listenerEnded()));
          } catch (McpException | Lost e) {
            end(request, Listener.endOf(e), e);
          }
        });
    return request;
  }

  private void replaceWith(Request request) {
    Request old = open.getAndSet(request);
    if (old != null) {
      old.stop().complete(null);
    }
  }

  private void end(Request request, ListenerEnd end, RuntimeException failure) {
    request.confirmed().completeExceptionally(failure);
    if (open.compareAndSet(request, null)) {
      onEnd.accept(end, Lost.errorOf(failure), null);
    }
  }

  private static Map<String, McpException> notGranted(
      SubscriptionFilter filter, SubscriptionFilter granted) {
    Set<String> missing = new LinkedHashSet<>(Listener.urisOf(filter));
    Listener.urisOf(granted).forEach(missing::remove);
    Map<String, Json> grantedLists = granted.toJson().members();
    filter
        .toJson()
        .members()
        .forEach(
            (list, wanted) -> {
              if (!wanted.isArray() && !wanted.equals(grantedLists.get(list))) {
                missing.add(list);
              }
            });
    Map<String, McpException> refusals = new LinkedHashMap<>();
    missing.forEach(subject -> refusals.put(subject, Messages.notWatched(subject)));
    return refusals;
  }
}
