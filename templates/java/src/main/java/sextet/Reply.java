package sextet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.hc.core5.http.Header;
import sextet.Choices.HttpReplyAction;
import sextet.Choices.HttpReplyMedia;
import sextet.Choices.RetryLoss;
import sextet.McpException.HttpDetails;

/** Reads an HTTP reply, as MCP messages or as a failure. */
final class Reply {
  /** Where a reply delivers. */
  interface Sink {
    void receive(List<Envelope> messages);

    /** Whether the end of the reply would be a failure. */
    default boolean isWaiting() {
      return true;
    }

    /** Gets the JSON-RPC errors that came with a failing status. */
    default void receiveRefusal(List<Envelope> errors) {}

    /** Runs when the reply turns out to be an event stream. */
    default void onEvents() {}

    /** Gets the address in an HTTP+SSE server's first event. */
    default void onEndpoint(String address) {}
  }

  private final Exchange exchange;
  private final String method;
  private final Sink sink;
  private final long limit;
  private boolean fits = true;

  Reply(Exchange exchange, String method, Sink sink, long limit) {
    this.exchange = exchange;
    this.method = method;
    this.sink = sink;
    this.limit = limit;
  }

  static HttpReplyAction actionFor(Exchange exchange) {
    String mediaType =
        Objects.requireNonNullElse(exchange.header("content-type"), "").split(";", 2)[0].strip();
    HttpReplyMedia media = HttpReplyMedia.OTHER;
    if (mediaType.equalsIgnoreCase(Constants.JSON_MEDIA_TYPE)) {
      media = HttpReplyMedia.JSON;
    } else if (mediaType.equalsIgnoreCase(Constants.EVENTS_MEDIA_TYPE)) {
      media = HttpReplyMedia.EVENTS;
    }
    boolean inSession = exchange.sent.containsKey(Constants.SESSION_HEADER);
    return Decisions.decideHttpReply(
        Choices.classifyHttpStatus(exchange.status()), media, inSession);
  }

  /** Either the sink stops waiting, or this throws an McpException or Lost. */
  void read(EventPosition position) {
    HttpReplyAction action = actionFor(exchange);
    switch (action) {
      case READ_EVENTS -> readEvents(position);
      case READ_JSON -> readJson(readBody());
      default -> throw readRefusal(action, redactedText(readBody()));
    }
    if (sink.isWaiting()) {
      throw new Lost(RetryLoss.BROKEN, Messages.noResponse(exchange.url().toString()));
    }
  }

  private void readEvents(EventPosition position) {
    Bytes.Sink deliver = (bytes, from, to) -> sink.receive(Envelope.tryParse(bytes, from, to));
    EventParser events = new EventParser(limit, deliver, sink::onEndpoint, position);
    Bytes.Feed feed =
        (chunk, length) -> {
          fits = events.feed(chunk, length);
          return fits;
        };
    sink.onEvents();
    boolean more = true;
    while (more && sink.isWaiting()) {
      more = exchange.read(feed);
    }
    if (!fits) {
      throw Messages.messageTooLarge(limit);
    }
    exchange.drain(feed);
  }

  private Bytes readBody() {
    Bytes body = new Bytes();
    Bytes.Feed feed =
        (chunk, length) -> {
          body.write(chunk, 0, length);
          return body.size() <= limit;
        };
    boolean more = true;
    while (more) {
      more = exchange.read(feed);
    }
    if (body.size() > limit) {
      throw Messages.messageTooLarge(limit);
    }
    return body;
  }

  private void readJson(Bytes body) {
    List<Envelope> messages;
    try {
      messages = Envelope.parse(body.array(), body.textStart(), body.size());
    } catch (IllegalArgumentException e) {
      String cause = Headers.redact(e.getMessage(), exchange.sent);
      throw Messages.malformed(method, cause).withHttp(details(redactedText(body)));
    }
    sink.receive(messages);
  }

  private RuntimeException readRefusal(HttpReplyAction action, String text) {
    HttpDetails details = details(text);
    if (action == HttpReplyAction.RPC_ERROR_OR_BROKEN
        || action == HttpReplyAction.RPC_ERROR_OR_STATUS) {
      byte[] bytes = text.getBytes(UTF_8);
      List<Envelope> errors =
          Envelope.tryParse(bytes, 0, bytes.length).stream().filter(Reply::isRpcError).toList();
      errors.forEach(error -> error.http = details);
      sink.receiveRefusal(errors);
    }
    return refusal(action, details);
  }

  /** Frameworks send bodies such as {"error": "not found"}, which are no JSON-RPC errors. */
  private static boolean isRpcError(Envelope message) {
    try {
      Json code = message.hasVersion && message.error != null ? message.error.get("code") : null;
      return code != null && code.isNumber();
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  private RuntimeException refusal(HttpReplyAction action, HttpDetails details) {
    String url = exchange.url().toString();
    McpException statusError =
        Messages.httpStatus(url, details.status(), details.body()).withHttp(details);
    return switch (action) {
      case FAIL_MEDIA_TYPE ->
          Messages.wrongMediaType(
                  url, details.headers().getOrDefault("content-type", Messages.noMediaType()))
              .withHttp(details);
      case FAIL_AUTH -> Messages.unauthorized(url, details.status()).withHttp(details);
      case LOSE_BROKEN -> new Lost(RetryLoss.BROKEN, Messages.noResponse(url).withHttp(details));
      case LOSE_SESSION -> new Lost(RetryLoss.SESSION_EXPIRED, statusError);
      case LOSE_THROTTLED ->
          new Lost(RetryLoss.THROTTLED, statusError, retryAfter(exchange.header("retry-after")));
      case RPC_ERROR_OR_BROKEN -> new Lost(RetryLoss.BROKEN, statusError);
      default -> statusError;
    };
  }

  private String redactedText(Bytes body) {
    int start = body.textStart();
    return Headers.redact(
        new String(body.array(), start, body.size() - start, UTF_8), exchange.sent);
  }

  private HttpDetails details(String text) {
    Map<String, String> shown = new LinkedHashMap<>();
    for (Header header : exchange.headers()) {
      String name = header.getName().toLowerCase(Locale.ROOT);
      if (!Constants.CREDENTIAL_HEADERS.contains(name)) {
        shown.merge(
            name,
            Headers.redact(header.getValue(), exchange.sent),
            (first, next) -> first + ", " + next);
      }
    }
    String start = text.substring(0, (int) Math.min(text.length(), Constants.ERROR_BODY_BYTES));
    return new HttpDetails(exchange.status(), Collections.unmodifiableMap(shown), start);
  }

  /** Retry-After is a number of seconds or a date. Anything else gives null. */
  private static Duration retryAfter(String value) {
    if (value == null) {
      return null;
    }
    if (value.matches("\\d+")) {
      // Through a double, a number that is too long becomes the longest wait.
      return Duration.ofSeconds((long) Double.parseDouble(value));
    }
    try {
      return Duration.between(
          ZonedDateTime.now(), ZonedDateTime.parse(value, DateTimeFormatter.RFC_1123_DATE_TIME));
    } catch (DateTimeParseException e) {
      return null;
    }
  }
}
