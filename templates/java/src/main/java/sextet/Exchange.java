package sextet;

import java.io.IOException;
import java.util.Map;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpResponse;
import sextet.Choices.RetryLoss;

/** One HTTP request and its redirects. One thread at a time drives it, and any may drop it. */
abstract class Exchange implements Wire.ReplyStream {
  /** An HTTP client: the SDK's, or the user's. */
  interface Carrier {
    /** The exchange takes over the map of headers. The body may be null. */
    Exchange exchange(Url url, String method, Map<String, String> headers, Json body);

    /** Drops every exchange. */
    void close();
  }

  /** The headers of the request. */
  final Map<String, String> sent;

  final String method;
  final Json body;

  /** The status and headers of the latest reply. */
  HttpResponse head;

  private final Context context;
  private Url url;
  private volatile Thread driver;
  private Runnable abort;
  private boolean dropped;

  Exchange(Context context, Url url, String method, Map<String, String> headers, Json body) {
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
          Choices.classifyHttpStatus(status()) == Choices.HttpStatus.REDIRECT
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
    return head.getCode();
  }

  /** Returns null if the reply has none of that name. */
  String header(String name) {
    Header header = head.getFirstHeader(name);
    return header == null ? null : header.getValue();
  }

  Header[] headers() {
    return head.getHeaders();
  }

  /** Like {@link #readChunk}, but a connection that breaks is a loss. */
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

  /** Sends the request to the current URL and sets the head, or throws Lost. */
  abstract void send();

  /** Passes on the next piece of the body. Returns false once it has ended or the feed refuses. */
  abstract boolean readChunk(Bytes.Feed feed) throws IOException;

  /** The end of a body has mostly come with its last data. Returns whether it has. */
  abstract boolean endsAtOnce(Bytes.Feed feed);

  /** Gives up the connection, which can serve again if the reply was read to its end. */
  abstract void letGo(boolean reuse);

  /** The error for an address from the server that leads to another origin, or nowhere. */
  McpException foreign(String location) {
    Url target = url.resolve(location);
    String shown = target == null ? location.split("\\?", 2)[0] : target.toString();
    return Messages.foreignRedirect(url.toString(), Headers.redact(shown, sent));
  }

  private Url redirect(String location, int hops) {
    Url target = url.resolve(location);
    long maxRedirects = context.settings.maxRedirects;
    boolean sameOrigin = target != null && target.origin().equals(url.origin());
    return switch (Decisions.decideRedirect(sameOrigin, hops < maxRedirects)) {
      case FOLLOW -> target;
      case FAIL_LIMIT -> throw Messages.tooManyRedirects(url.toString(), maxRedirects);
      case FAIL_ORIGIN -> throw foreign(location);
    };
  }

  /** Sets the way to abort the step that is about to block. */
  synchronized void onBlock(Runnable wayToAbort) {
    abort = wayToAbort;
    if (dropped) {
      abort.run();
    }
  }

  synchronized boolean isDropped() {
    return dropped;
  }

  Lost unsent(Throwable cause) {
    return new Lost(
        RetryLoss.UNSENT,
        Messages.unreachable(url.toString(), McpException.causeOf(cause)).causedBy(cause));
  }

  Lost broken(Throwable cause) {
    letGo(false);
    String text = Headers.redact(McpException.causeOf(cause), sent);
    return new Lost(RetryLoss.BROKEN, Messages.connectionBroke(url.toString(), text));
  }
}
