package sextet;

import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpResponse.ResponseInfo;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import javax.net.ssl.SSLHandshakeException;
import org.apache.hc.core5.http.message.BasicHttpResponse;

/** Sends through the user's {@link HttpClient}, which it never closes. */
final class OwnClient implements Exchange.Carrier {
  /** How many pieces of a body may wait for their reader. */
  private static final int WINDOW = 16;

  private final HttpClient client;
  private final Context context;
  private final Set<Flight> flights = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  OwnClient(Context context) {
    this.client = checked(context.settings.httpClient);
    this.context = context;
  }

  /**
   * A client that follows redirects would take credentials to another origin before the SDK could
   * object.
   */
  static HttpClient checked(HttpClient client) {
    if (client.followRedirects() != HttpClient.Redirect.NEVER) {
      throw Messages.notAvailable(
          "httpClient", "it follows redirects by itself. Build it with Redirect.NEVER.");
    }
    return client;
  }

  @Override
  public Exchange exchange(Url url, String method, Map<String, String> headers, Json body) {
    return new OwnExchange(url, method, headers, body);
  }

  @Override
  public void close() {
    closed = true;
    flights.forEach(Flight::abort);
  }

  /** One of the head, a piece of the body and an error. With none, it is the end. */
  private record Event(ResponseInfo head, byte[] bytes, Throwable error) {}

  /**
   * One request. The JDK's own input stream would ignore an interrupt, and lose what came before an
   * error.
   */
  private final class Flight implements Flow.Subscriber<List<ByteBuffer>> {
    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    private final CompletableFuture<?> outcome;

    Flight(HttpRequest request) {
      outcome =
          client.sendAsync(
              request,
              head -> {
                events.add(new Event(head, null, null));
                return BodySubscribers.fromSubscriber(this);
              });
      outcome.whenComplete(
          (response, error) -> {
            if (error != null) {
              onError(error instanceof CompletionException ? error.getCause() : error);
            }
          });
    }

    Event next() {
      try {
        Event event = events.take();
        if (event.bytes() != null) {
          subscription.join().request(1);
        }
        return event;
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return new Event(null, null, e);
      }
    }

    void abort() {
      flights.remove(this);
      onError(new ClosedChannelException());
      subscription.thenAccept(Flow.Subscription::cancel);
      outcome.cancel(true);
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
      subscription.complete(given);
      given.request(WINDOW);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
      ByteBuffer joined =
          ByteBuffer.allocate(buffers.stream().mapToInt(ByteBuffer::remaining).sum());
      buffers.forEach(joined::put);
      events.add(new Event(null, joined.array(), null));
    }

    @Override
    public void onError(Throwable error) {
      events.add(new Event(null, null, error));
    }

    @Override
    public void onComplete() {
      events.add(new Event(null, null, null));
    }
  }

  private final class OwnExchange extends Exchange {
    /** Null once the reply has been read to its end. */
    private Flight flight;

    OwnExchange(Url url, String method, Map<String, String> headers, Json body) {
      super(context, url, method, headers, body);
    }

    @Override
    void send() {
      try {
        flight = new Flight(newRequest());
      } catch (RuntimeException e) {
        throw Messages.notAvailable("httpClient", Headers.redact(McpException.causeOf(e), sent));
      }
      flights.add(flight);
      onBlock(flight::abort);
      if (closed) {
        drop();
      }
      Event first = flight.next();
      Throwable error = first.error();
      if (error instanceof ConnectException
          || error instanceof HttpConnectTimeoutException
          || error instanceof SSLHandshakeException) {
        letGo(false);
        throw unsent(error);
      }
      if (error != null) {
        throw broken(error);
      }
      head = new BasicHttpResponse(first.head().statusCode());
      first
          .head()
          .headers()
          .map()
          .forEach((name, values) -> values.forEach(value -> head.addHeader(name, value)));
    }

    @Override
    boolean readChunk(Bytes.Feed feed) throws IOException {
      if (flight == null) {
        return false;
      }
      Event event = flight.next();
      if (event.error() != null) {
        throw new IOException(McpException.causeOf(event.error()), event.error());
      }
      if (event.bytes() != null && feed.feed(event.bytes(), event.bytes().length)) {
        return true;
      }
      letGo(event.bytes() == null);
      return false;
    }

    @Override
    boolean endsAtOnce(Bytes.Feed feed) {
      return flight == null;
    }

    @Override
    void letGo(boolean reuse) {
      if (flight == null) {
        return;
      }
      onBlock(() -> {});
      flights.remove(flight);
      if (!reuse) {
        flight.abort();
      }
      flight = null;
    }

    private HttpRequest newRequest() {
      HttpRequest.Builder request = HttpRequest.newBuilder(url().toUri());
      request.method(
          method,
          body == null
              ? BodyPublishers.noBody()
              : BodyPublishers.ofByteArray(body.bytes, body.from, body.to - body.from));
      sent.forEach(request::header);
      if (!url().encrypted()) {
        // Many servers take the offer to upgrade to HTTP/2 for a broken WebSocket.
        request.version(HttpClient.Version.HTTP_1_1);
      }
      return request.build();
    }
  }
}
