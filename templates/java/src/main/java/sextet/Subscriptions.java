package sextet;

import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import sextet.Choices.ListenerAction;
import sextet.Choices.ListenerEnd;

/**
 * Keeps the server's subscriptions in step with what the user wants, in the background, across any
 * drop. The lock is never held while waiting, and a thread exists only while a pass is due.
 */
final class Subscriptions {
  /**
   * One round of bringing the server in step. The outcome has the refusals, and a caller will hear
   * of those that are claimed, so they need no warning.
   */
  private record Pass(CompletableFuture<Map<String, McpException>> outcome, Set<String> claimed) {}

  private record Drop(String cause, Duration delay) {}

  private final Session session;
  private final Context context;
  private final Settings settings;
  private final ResourceSubscriptions policy;
  private final Supplier<List<Resource>> listResources;

  /** Drops what the client has cached, since changes may have been missed. */
  private final Runnable onGap;

  private final Map<String, Integer> owners = new HashMap<>();
  private final AtomicBoolean listIsStale = new AtomicBoolean(true);
  private volatile Listener listener;
  private volatile Drop drop;
  private Pass next;
  private boolean running;
  private int failures;
  private long upSince;

  // Only passes use these.
  private List<String> picked;
  private Set<String> warned = Set.of();

  Subscriptions(Session session, Supplier<List<Resource>> listResources, Runnable onGap) {
    this.session = session;
    this.context = session.context;
    this.settings = context.settings;
    this.policy = settings.resourceSubscriptions;
    this.picked = policy.uris;
    this.listResources = listResources;
    this.onGap = onGap;
  }

  /** Gives the first subscriptions a while to be confirmed. */
  void start(Call call) {
    if (isWanted()) {
      context.await(
          call,
          schedule().outcome().exceptionally(error -> null),
          Clock.after(settings.backgroundWait));
    }
  }

  void subscribe(String uri, Call call) {
    Objects.requireNonNull(uri, "uri");
    call.check();
    Pass pass;
    synchronized (this) {
      owners.merge(uri, 1, Integer::sum);
      pass = schedule();
      pass.claimed().add(uri);
    }
    try {
      McpException refusal = context.await(call, pass.outcome()).get(uri);
      if (refusal != null) {
        throw refusal;
      }
    } catch (McpException e) {
      release(uri);
      throw e;
    }
  }

  void unsubscribe(String uri, Call call) {
    Pass pass = release(uri);
    try {
      if (pass != null) {
        context.await(call, pass.outcome());
      }
    } catch (McpException e) {
      // The URI is no longer wanted, whether or not the server hears of it.
    }
  }

  void onResourcesChanged() {
    if (policy.selector != null) {
      listIsStale.set(true);
      schedule();
    }
  }

  /** A call has opened a new connection, which has no subscriptions. */
  void onConnected() {
    if (listener != null && isWanted()) {
      schedule();
    }
  }

  void onDisconnected(McpException error) {
    Listener lost = listener;
    if (lost == null) {
      return;
    }
    lost.close();
    // Handlers and logs alone are no reason to start a server again.
    if (wantsChanges()) {
      onEnd(ListenerEnd.LOST, error, null);
    }
  }

  /** Returns the pass that ends the subscription, or null if it had no owner or has others. */
  private synchronized Pass release(String uri) {
    if (owners.remove(uri, 1)) {
      return schedule();
    }
    owners.computeIfPresent(uri, (key, count) -> count - 1);
    return null;
  }

  private boolean wantsChanges() {
    return !Listener.isEmpty(filter(policy.uris));
  }

  private boolean isWanted() {
    return wantsChanges()
        || (!session.isModern()
            && (settings.wantsNotifications() || session.answers.answersAnything()));
  }

  private synchronized SubscriptionFilter filter(List<String> more) {
    Set<String> uris = new TreeSet<>(owners.keySet());
    uris.addAll(more);
    SubscriptionFilter.Builder filter = settings.listFilter();
    if (policy.selector != null) {
      filter.resourcesListChanged(true);
    }
    return filter.resourceSubscriptions(uris.isEmpty() ? null : List.copyOf(uris)).build();
  }

  /** Passes run one at a time. Whatever changes before the next one starts shares it. */
  private synchronized Pass schedule() {
    if (next == null) {
      next = new Pass(new CompletableFuture<>(), new HashSet<>());
    }
    if (!running) {
      running = context.workers.start(this::runPasses);
    }
    return next;
  }

  private synchronized boolean hasNext() {
    running = next != null && !context.isClosing();
    return running;
  }

  private synchronized Pass takeNext() {
    Pass pass = next;
    next = null;
    return pass;
  }

  private void runPasses() {
    Call call = Call.plain(Operations.LISTEN.method());
    while (hasNext()) {
      Drop last = drop;
      try {
        context.pause(call, last == null ? Duration.ZERO : last.delay());
      } catch (McpException e) {
        // The client is closing, which ends every wait for a pass.
        return;
      }
      run(takeNext(), call);
    }
  }

  private void run(Pass pass, Call call) {
    Link link = null;
    try {
      link = session.link(call);
      pass.outcome().complete(update(link, pass.claimed()));
    } catch (McpException | Lost e) {
      ListenerEnd end = link == null ? ListenerEnd.UNREACHABLE : Listener.endOf(e);
      if (end != ListenerEnd.REFUSED || pass.claimed().isEmpty()) {
        onEnd(end, Lost.errorOf(e), null);
      }
      pass.outcome().completeExceptionally(Lost.errorOf(e));
    }
  }

  private Map<String, McpException> update(Link link, Set<String> claimed) {
    if (listener == null || listener.link() != link) {
      if (listener != null) {
        listener.close();
      }
      listener =
          link.modern
              ? new ModernListener(link, session, this::onEnd)
              : new LegacyListener(link, session, this::onEnd);
    }
    Drop before = drop;
    if (policy.selector != null && listIsStale.getAndSet(false)) {
      picked = pick();
    }
    Map<String, McpException> refusals = listener.update(filter(picked));
    report(refusals, claimed);
    onUpdated(before);
    return refusals;
  }

  private List<String> pick() {
    try {
      return listResources.get().stream().filter(policy.selector).map(Resource::uri).toList();
    } catch (RuntimeException | Error e) {
      // The next change of the list, or the next reconnect, tries again.
      warn(McpException.causeOf(e));
      return List.of();
    }
  }

  private synchronized void onEnd(ListenerEnd end, McpException error, Duration retry) {
    if (Decisions.decideListener(end) == ListenerAction.GIVE_UP) {
      if (wantsChanges()) {
        warn(error.getMessage());
      }
      return;
    }
    if (context.isClosing() || !isWanted()) {
      return;
    }
    // A server that accepts and then drops at once must not be asked ever faster.
    if (drop == null
        && Duration.ofNanos(Clock.now() - upSince).compareTo(settings.maxReconnectDelay) > 0) {
      failures = 0;
    }
    Duration delay =
        retry == null ? backOff() : Collections.max(List.of(retry, Constants.MIN_POLL_INTERVAL));
    failures++;
    drop = new Drop(drop == null ? error.getMessage() : drop.cause(), delay);
    schedule();
  }

  private Duration backOff() {
    Duration ceiling =
        Collections.min(
            List.of(Clock.doubled(settings.reconnectDelay, failures), settings.maxReconnectDelay));
    return Duration.ofNanos(
        (long) (TimeUnit.NANOSECONDS.convert(ceiling) * (1 + Math.random()) / 2));
  }

  /** The subscriptions are back if the drop that the pass found is still the latest. */
  private synchronized void onUpdated(Drop before) {
    if (before == null || before != drop) {
      return;
    }
    drop = null;
    upSince = Clock.now();
    onGap.run();
    onResourcesChanged();
    if (settings.onReconnect != null) {
      context.callbacks.offer(() -> settings.onReconnect.accept(before.cause()));
    }
  }

  /** Warns of each refusal once, unless a caller hears of it. */
  private void report(Map<String, McpException> refusals, Set<String> claimed) {
    refusals.forEach(
        (subject, error) -> {
          if (!claimed.contains(subject) && !warned.contains(subject)) {
            warn(error.getMessage());
          }
        });
    warned = refusals.keySet();
  }

  private void warn(String cause) {
    if (!context.isClosing()) {
      context.warn(Messages.listenerRefused(cause));
    }
  }
}
