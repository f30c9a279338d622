package sextet;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import sextet.Decisions.HttpReplyAction;

/** Streamable HTTP: one POST for each message, over pooled connections. */
final class HttpTransport implements Transport {
  private final Context context;
  private final Settings settings;
  private final Receiver receiver;
  private final Url url;
  private final Map<String, String> headers = new LinkedHashMap<>();
  private final Pool pool;

  /**
   * Messages that are no requests go one by one, so a flood of pings cannot start a flood of
   * threads.
   */
  private final CallbackQueue posts;

  private volatile Exchange listener;

  HttpTransport(String endpoint, Context context, Receiver receiver) {
    this.context = context;
    this.settings = context.settings;
    this.receiver = receiver;
    this.url = Url.parse(endpoint);
    headers.put("host", url.authority());
    headers.put("user-agent", Constants.SDK_INFO.name() + "/" + Constants.SDK_INFO.version());
    headers.putAll(check(Objects.requireNonNullElse(settings.headers, Map.of())));
    this.pool = new Pool(url, context);
    this.posts = context.newQueue();
  }

  @Override
  public boolean isHttp() {
    return true;
  }

  @Override
  public void open() {
    // Each request finds its own connection.
  }

  @Override
  public void request(Waiter waiter, Outgoing message) {
    Exchange exchange;
    try {
      exchange = newPost(message, waiter.options().headers);
    } catch (McpException e) {
      waiter.fail(e);
      return;
    }
    if (!waiter.attach(exchange)) {
      return;
    }
    // The caller reads its own reply, which saves two hand-offs, unless it has a callback to run.
    if (waiter.options().onProgress == null) {
      run(exchange, waiter);
    } else {
      context.workers.start(() -> run(exchange, waiter));
    }
  }

  @Override
  public void post(Outgoing message) {
    posts.offer(() -> postFirst(message));
  }

  @Override
  public void postFirst(Outgoing message) {
    sendAside(newPost(message, Map.of()));
  }

  @Override
  public void listen(Link link) {
    dropListener();
    Map<String, String> all = linkHeaders(link);
    all.put("accept", Constants.EVENTS_MEDIA_TYPE);
    Exchange exchange = new Exchange(pool, context, url, "GET", all, null);
    listener = exchange;
    CountDownLatch started = new CountDownLatch(1);
    context.workers.start(
        () -> {
          boolean answered = tryStart(exchange);
          started.countDown();
          if (answered) {
            exchange.readAll(sideFeed(exchange));
          }
        });
    // What a server logs before the stream is open is lost, but some send no head until their first
    // event.
    Clock.await(started, Clock.after(Constants.STREAM_DRAIN));
  }

  @Override
  public void close(Link link) {
    dropListener();
    CountDownLatch done = new CountDownLatch(1);
    posts.add(
        () -> {
          if (link != null && link.sessionId != null) {
            sendAside(new Exchange(pool, context, url, "DELETE", linkHeaders(link), null));
          }
          done.countDown();
        });
    // As for a child process, the last quarter of the time is for letting go.
    Duration limit = settings.closeTimeout;
    Clock.await(done, Clock.after(limit.minus(limit.dividedBy(4))));
    posts.clear();
    pool.close();
  }

  private void run(Exchange exchange, Waiter waiter) {
    try {
      exchange.start();
      if (waiter.attempt.purpose() == Waiter.Purpose.INITIALIZE) {
        waiter.attempt.link().sessionId = exchange.header(Constants.SESSION_HEADER);
      }
      new Reply(exchange, waiter, receiver, settings.maxMessageBytes).read();
    } catch (McpException | Lost e) {
      // An interrupt closes the channel. That is no loss, and the waiter reports it as cancelled.
      if (!Thread.currentThread().isInterrupted()) {
        waiter.fail(e);
      }
    }
  }

  /** Sends something whose reply does not matter. */
  private void sendAside(Exchange exchange) {
    Watchdog.Timer timer = context.watchdog.at(Clock.after(settings.timeout), exchange::drop);
    boolean answered = tryStart(exchange);
    timer.cancel();
    if (answered) {
      exchange.drain(sideFeed(exchange));
    }
  }

  private static boolean tryStart(Exchange exchange) {
    try {
      exchange.start();
      return true;
    } catch (McpException | Lost e) {
      return false;
    }
  }

  /** No call depends on this reply, so only messages on an event stream count. */
  private Bytes.Feed sideFeed(Exchange exchange) {
    if (Reply.actionFor(exchange) != HttpReplyAction.READ_EVENTS) {
      return (chunk, length) -> true;
    }
    Bytes.Sink deliver =
        (bytes, from, to) -> receiver.receive(Envelope.tryParse(bytes, from, to), null);
    return new EventParser(settings.maxMessageBytes, deliver)::feed;
  }

  private void dropListener() {
    Exchange exchange = listener;
    if (exchange != null) {
      exchange.drop();
    }
  }

  private Exchange newPost(Outgoing message, Map<String, String> own) {
    Link link = message.link();
    Map<String, String> all = linkHeaders(link);
    if (!own.isEmpty()) {
      all.putAll(check(own));
    }
    all.put("accept", Constants.ACCEPTED_MEDIA_TYPES);
    all.put("content-type", Constants.JSON_MEDIA_TYPE);
    if (link.modern && message.method() != null) {
      all.put(Constants.METHOD_HEADER, message.method());
    }
    if (link.modern && message.name() != null) {
      all.put(Constants.NAME_HEADER, Headers.encodeValue(message.name()));
    }
    return new Exchange(pool, context, url, "POST", all, message.text());
  }

  private Map<String, String> linkHeaders(Link link) {
    Map<String, String> all = new LinkedHashMap<>(headers);
    if (link.version != null) {
      all.put(Constants.VERSION_HEADER, link.version);
    }
    if (link.sessionId != null) {
      all.put(Constants.SESSION_HEADER, link.sessionId);
    }
    return all;
  }

  private Map<String, String> check(Map<String, String> given) {
    return Headers.check(given, url, settings.allowInsecureCredentials);
  }
}
