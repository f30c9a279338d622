package sextet;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sextet.Choices.RetryLoss;
import sextet.Wire.ReplyStream;

/** One subscribe request for each URI, and on HTTP the session's GET stream. */
final class LegacyListener implements Listener {
  private final Link link;
  private final Session session;
  private final OnEnd onEnd;
  private final Set<String> subscribed = new LinkedHashSet<>();
  private final EventPosition position = new EventPosition();
  private ReplyStream stream;
  private boolean streaming;
  private boolean opening;
  private boolean closed;

  /** Why the GET stream ended, until the next attempt. */
  private RuntimeException streamFailure;

  LegacyListener(Link link, Session session, OnEnd onEnd) {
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
    RuntimeException failure = openStream();
    if (failure instanceof Lost || (failure != null && !Listener.isEmpty(filter))) {
      throw failure;
    }
    Set<String> wanted = new LinkedHashSet<>(Listener.urisOf(filter));
    for (String uri : List.copyOf(subscribed)) {
      if (!wanted.remove(uri)) {
        subscribed.remove(uri);
        send(Operations.UNSUBSCRIBE_RESOURCE, uri);
      }
    }
    Map<String, McpException> refusals = new LinkedHashMap<>();
    for (String uri : wanted) {
      McpException refusal = send(Operations.SUBSCRIBE_RESOURCE, uri);
      if (refusal == null) {
        subscribed.add(uri);
      } else {
        refusals.put(uri, refusal);
      }
    }
    return refusals;
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (stream != null) {
      stream.drop();
    }
  }

  /** Returns why there is no stream, or null. A refusal stands for the whole session. */
  private RuntimeException openStream() {
    synchronized (this) {
      if (closed) {
        return new Lost(RetryLoss.BROKEN, Messages.listenerEnded());
      }
      if (streaming || streamFailure instanceof McpException) {
        return streamFailure;
      }
      streaming = true;
      opening = true;
      streamFailure = null;
    }
    ReplyStream opened = session.openSideStream(link, position, this::onStreamEnd);
    synchronized (this) {
      stream = opened;
      opening = false;
      if (closed) {
        close();
      }
      return streamFailure;
    }
  }

  private void onStreamEnd(RuntimeException failure) {
    McpException error = Lost.errorOf(failure);
    boolean expired = failure instanceof Lost lost && lost.loss == RetryLoss.SESSION_EXPIRED;
    boolean isFirst;
    boolean isAwaited;
    RuntimeException outcome;
    synchronized (this) {
      if (closed) {
        return;
      }
      isFirst = stream == null;
      isAwaited = opening;
      // A 404 to the first GET is more often a missing route than an ended session.
      outcome = expired && isFirst ? error : failure;
      streaming = false;
      streamFailure = outcome;
    }
    if (expired && !isFirst) {
      session.forget(link, error);
    }
    if (!isAwaited) {
      onEnd.accept(Listener.endOf(outcome), error, position.retry);
    }
  }

  /** Returns the server's refusal or null, and throws any other failure. */
  private McpException send(Operation<ResourceRequestParams, ?> operation, String uri) {
    try {
      session.send(link, operation, new ResourceRequestParams(uri), Call.plain(operation.method()));
      return null;
    } catch (McpException e) {
      if (e.kind() != ErrorKind.RPC) {
        throw e;
      }
      return e;
    }
  }
}
