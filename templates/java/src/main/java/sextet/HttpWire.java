package sextet;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import sextet.Choices.HttpReplyAction;

/**
 * Streamable HTTP: one POST for each message. After {@link #fallBack} it is the HTTP+SSE transport
 * of 2024-11-05, where every message from the server comes on one stream.
 */
final class HttpWire implements Wire {
  private final Context context;
  private final Settings settings;
  private final Receiver receiver;
  private final Url url;
  private final Map<String, String> headers;
  private final Exchange.Carrier carrier;

  /**
   * Messages that are no requests go one by one, so a flood of pings cannot start a flood of
   * threads.
   */
  private final CallbackQueue posts;

  /** Null unless the client has fallen back. */
  private volatile SseStream sse;

  HttpWire(Url url, Context context, Receiver receiver) {
    this.context = context;
    this.settings = context.settings;
    this.receiver = receiver;
    this.url = url;
    this.headers = Headers.of(settings, url);
    this.carrier = settings.httpClient == null ? new Pool(url, context) : new OwnClient(context);
    this.posts = context.newQueue();
  }

  @Override
  public boolean isHttp() {
    return true;
  }

  @Override
  public void open() {
    // Otherwise each request finds its own connection.
    if (sse != null && sse.hasEnded()) {
      sse = openSse();
    }
  }

  @Override
  public boolean fallBack() {
    if (sse != null) {
      return false;
    }
    sse = openSse();
    return true;
  }

  @Override
  public void request(Waiter waiter, Outgoing message) {
    Exchange exchange;
    try {
      exchange = newPost(message);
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
    sendAside(newPost(message));
  }

  @Override
  public ReplyStream listen(Link link, EventPosition position, Consumer<RuntimeException> onEnd) {
    if (sse != null) {
      return null;
    }
    Exchange exchange = newGet(linkHeaders(link, Map.of()), position);
    CountDownLatch started = new CountDownLatch(1);
    Reply.Sink sink =
        new Reply.Sink() {
          @Override
          public void receive(List<Envelope> messages) {
            receiver.receive(messages, null);
          }

          @Override
          public void onEvents() {
            started.countDown();
          }
        };
    readAside(exchange, sink, position, onEnd.andThen(failure -> started.countDown()));
    // What a server sends before the stream is open is lost, but some send no head until their
    // first event.
    Clock.await(started, Clock.after(Constants.STREAM_DRAIN));
    return exchange;
  }

  @Override
  public void close(Link link) {
    CountDownLatch done = new CountDownLatch(1);
    posts.add(
        () -> {
          if (link != null && link.sessionId != null) {
            sendAside(carrier.exchange(url, "DELETE", linkHeaders(link, Map.of()), null));
          }
          done.countDown();
        });
    Clock.await(done, context.farewellLimit());
    posts.clear();
    carrier.close();
  }

  private SseStream openSse() {
    EventPosition position = new EventPosition();
    Exchange exchange = newGet(new LinkedHashMap<>(headers), position);
    SseStream stream = new SseStream(exchange, receiver);
    readAside(exchange, stream, position, stream::onEnd);
    stream.awaitEndpoint(context);
    return stream;
  }

  /**
   * Reads a stream that belongs to no request, on another thread. However it ends, that is a
   * failure.
   */
  private void readAside(
      Exchange exchange,
      Reply.Sink sink,
      EventPosition position,
      Consumer<RuntimeException> onEnd) {
    Runnable reader =
        () -> {
          try {
            exchange.start();
            new Reply(exchange, exchange.method, sink, settings.maxMessageBytes).read(position);
          } catch (McpException | Lost e) {
            onEnd.accept(e);
          }
        };
    if (!context.workers.start(reader)) {
      onEnd.accept(Messages.clientClosed());
    }
  }

  private void run(Exchange post, Waiter waiter) {
    RequestStream stream = new RequestStream(waiter, receiver, settings);
    Link link = waiter.attempt.link();
    Exchange exchange = post;
    while (true) {
      try {
        read(exchange, waiter, stream);
        return;
      } catch (McpException | Lost e) {
        if (!stream.prepareResume(e)) {
          return;
        }
      }
      exchange = newGet(linkHeaders(link, waiter.options().headers), stream.position);
      if (!waiter.attach(exchange)) {
        return;
      }
    }
  }

  private void read(Exchange exchange, Waiter waiter, RequestStream stream) {
    exchange.start();
    if (waiter.attempt.purpose() == Waiter.Purpose.INITIALIZE && !stream.isResumed()) {
      waiter.attempt.link().sessionId = exchange.header(Constants.SESSION_HEADER);
    }
    if (sse != null && isAccepted(exchange)) {
      // The response comes on the one stream.
      exchange.drain(sideFeed(exchange));
    } else {
      new Reply(exchange, waiter.attempt.method(), stream, settings.maxMessageBytes)
          .read(stream.position);
    }
  }

  private static boolean isAccepted(Exchange exchange) {
    Choices.HttpStatus status = Choices.classifyHttpStatus(exchange.status());
    return status == Choices.HttpStatus.OK || status == Choices.HttpStatus.EMPTY;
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

  private Exchange newGet(Map<String, String> all, EventPosition position) {
    all.put("accept", Constants.EVENTS_MEDIA_TYPE);
    String id = position.lastEventId;
    if (!id.isEmpty() && Headers.isValue(id)) {
      all.put(Constants.LAST_EVENT_HEADER, id);
    }
    return carrier.exchange(url, "GET", all, null);
  }

  private Exchange newPost(Outgoing message) {
    Link link = message.link();
    Map<String, String> all = linkHeaders(link, message.call().options().headers);
    all.put("accept", Constants.ACCEPTED_MEDIA_TYPES);
    all.put("content-type", Constants.JSON_MEDIA_TYPE);
    if (link.modern && message.method() != null) {
      all.put(Constants.METHOD_HEADER, message.method());
    }
    if (link.modern && message.name() != null) {
      all.put(Constants.NAME_HEADER, Headers.encodeValue(message.name()));
    }
    if (link.modern) {
      all.putAll(message.call().mirrored());
    }
    return carrier.exchange(sse == null ? url : sse.postUrl(), "POST", all, message.text());
  }

  private Map<String, String> linkHeaders(Link link, Map<String, String> own) {
    Map<String, String> all = new LinkedHashMap<>(headers);
    if (!own.isEmpty()) {
      all.putAll(Headers.check(own, url, settings.allowInsecureCredentials));
    }
    if (link.version != null) {
      all.put(Constants.VERSION_HEADER, link.version);
    }
    if (link.sessionId != null) {
      all.put(Constants.SESSION_HEADER, link.sessionId);
    }
    return all;
  }
}
