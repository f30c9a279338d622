package sextet;

import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.util.Map;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.impl.DefaultConnectionReuseStrategy;
import org.apache.hc.core5.http.io.HttpClientConnection;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.message.MessageSupport;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.util.Timeout;
import sextet.Decisions.RetryLoss;

/** One HTTP request and its redirects. One thread at a time drives it, and any may drop it. */
final class Exchange implements Transport.ReplyStream {
  /** The headers of the request. */
  final Map<String, String> sent;

  private final Pool pool;
  private final Context context;
  private final String method;
  private final Json body;
  private Url url;
  private ClassicHttpResponse response;
  private InputStream content;
  private boolean reusable;
  private volatile Thread driver;

  /** Null once the reply has been read to its end. */
  private HttpConnection connection;

  private Runnable abort;
  private boolean dropped;

  Exchange(
      Pool pool, Context context, Url url, String method, Map<String, String> headers, Json body) {
    this.pool = pool;
    this.context = context;
    this.url = url;
    this.method = method;
    this.sent = headers;
    this.body = body;
  }

  /** Sends the request, and reads the head of the last reply. */
  void start() {
    driver = Thread.currentThread();
    for (int hops = 0; ; hops++) {
      send();
      String location =
          Decisions.classifyHttpStatus(status()) == Decisions.HttpStatus.REDIRECT
              ? header("location")
              : null;
      if (location == null) {
        return;
      }
      if (!endsAtOnce((chunk, length) -> true)) {
        letGo(false);
      }
      url = redirect(location, hops);
    }
  }

  Url url() {
    return url;
  }

  int status() {
    return response.getCode();
  }

  /** Returns null if the reply has none of that name. */
  String header(String name) {
    Header header = response.getFirstHeader(name);
    return header == null ? null : header.getValue();
  }

  Header[] headers() {
    return response.getHeaders();
  }

  /** Passes on the next piece of the body. Returns false once it has ended or the feed refuses. */
  boolean read(Bytes.Feed feed) {
    try {
      return readChunk(feed);
    } catch (IOException e) {
      throw broken(e);
    }
  }

  /**
   * Reads what is left without making the caller wait, so that the connection can be used again.
   */
  void drain(Bytes.Feed feed) {
    if (endsAtOnce(feed)) {
      return;
    }
    Watchdog.Timer timer = context.watchdog.at(Clock.after(Constants.STREAM_DRAIN), this::drop);
    context.workers.start(
        () -> {
          readAll(feed);
          timer.cancel();
        });
  }

  /** Reads a body that no call depends on. */
  void readAll(Bytes.Feed feed) {
    try {
      boolean more = true;
      while (more) {
        more = readChunk(feed);
      }
    } catch (IOException e) {
      letGo(false);
    }
  }

  @Override
  public synchronized void drop() {
    dropped = true;
    if (abort != null) {
      abort.run();
    }
  }

  @Override
  public void release() {
    // The response came on another stream, and the thread that reads this one may be its caller.
    if (Thread.currentThread() != driver) {
      drop();
    }
  }

  private void send() {
    try {
      HttpConnection leased = pool.lease(this::onBlock);
      connection = leased;
      onBlock(() -> pool.discard(leased));
    } catch (IOException e) {
      throw new Lost(
          RetryLoss.UNSENT,
          Messages.unreachable(url.toString(), McpException.causeOf(e)).causedBy(e));
    }
    try {
      ClassicHttpRequest request = newRequest();
      HttpClientConnection http = connection.http;
      http.sendRequestHeader(request);
      http.sendRequestEntity(request);
      http.flush();
      do {
        response = http.receiveResponseHeader();
      } while (status() < HttpStatus.SC_OK);
      if (MessageSupport.canResponseHaveBody(method, response)) {
        http.receiveResponseEntity(response);
      }
      reusable =
          DefaultConnectionReuseStrategy.INSTANCE.keepAlive(
              request, response, HttpCoreContext.create());
      content =
          response.getEntity() == null
              ? InputStream.nullInputStream()
              : response.getEntity().getContent();
    } catch (IOException | HttpException e) {
      throw broken(e);
    }
  }

  private ClassicHttpRequest newRequest() {
    ClassicHttpRequest request = new BasicClassicHttpRequest(method, null, null, url.target());
    sent.forEach(request::addHeader);
    if (body != null) {
      request.addHeader("content-length", body.to - body.from);
      request.setEntity(new ByteArrayEntity(body.bytes, body.from, body.to - body.from, null));
    }
    return request;
  }

  private Url redirect(String location, int hops) {
    Url target = url.resolve(location);
    long maxRedirects = context.settings.maxRedirects;
    boolean sameOrigin = target != null && target.origin().equals(url.origin());
    return switch (Decisions.decideRedirect(sameOrigin, hops < maxRedirects)) {
      case FOLLOW -> target;
      case FAIL_LIMIT -> throw Messages.tooManyRedirects(url.toString(), maxRedirects);
      case FAIL_ORIGIN -> {
        String shown = target == null ? location.split("\\?", 2)[0] : target.toString();
        throw Messages.foreignRedirect(url.toString(), Headers.redact(shown, sent));
      }
    };
  }

  private boolean readChunk(Bytes.Feed feed) throws IOException {
    if (connection == null) {
      return false;
    }
    int length = content.read(connection.chunk);
    if (length >= 0 && feed.feed(connection.chunk, length)) {
      return true;
    }
    letGo(length < 0 && reusable);
    return false;
  }

  /** The end of a body has mostly come with its last data. Returns whether it has. */
  private boolean endsAtOnce(Bytes.Feed feed) {
    if (connection == null) {
      return true;
    }
    connection.http.setSocketTimeout(Timeout.ONE_MILLISECOND);
    try {
      // The first read may bring a last piece, and the second then finds the end.
      if (readChunk(feed)) {
        readChunk(feed);
      }
    } catch (SocketTimeoutException e) {
      // The server is keeping the stream open.
    } catch (IOException e) {
      letGo(false);
    }
    if (connection != null) {
      connection.http.setSocketTimeout(Timeout.DISABLED);
    }
    return connection == null;
  }

  private synchronized void onBlock(Runnable wayToAbort) {
    abort = wayToAbort;
    if (dropped) {
      abort.run();
    }
  }

  private synchronized void letGo(boolean reuse) {
    if (reuse && !dropped) {
      connection.http.setSocketTimeout(Timeout.DISABLED);
      pool.giveBack(connection);
    } else {
      pool.discard(connection);
    }
    connection = null;
    abort = null;
  }

  private Lost broken(Exception cause) {
    letGo(false);
    String text = Headers.redact(McpException.causeOf(cause), sent);
    return new Lost(RetryLoss.BROKEN, Messages.connectionBroke(url.toString(), text));
  }
}
