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
import sextet.Decisions.HttpReplyAction;
import sextet.Decisions.HttpReplyMedia;
import sextet.Decisions.RetryLoss;
import sextet.McpException.HttpDetails;

/** Reads the HTTP reply to a request, as MCP messages or as a failure. */
final class Reply {
  private final Exchange exchange;
  private final Waiter waiter;
  private final Transport.Receiver receiver;
  private final long limit;

  Reply(Exchange exchange, Waiter waiter, Transport.Receiver receiver, long limit) {
    this.exchange = exchange;
    this.waiter = waiter;
    this.receiver = receiver;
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
        Decisions.classifyHttpStatus(exchange.status()), media, inSession);
  }

  /** Either the waiter gets its outcome, or this throws an McpException or Lost. */
  void read() {
    HttpReplyAction action = actionFor(exchange);
    switch (action) {
      case READ_EVENTS -> readEvents();
      case READ_JSON -> readJson(readBody());
      default -> readRefusal(action, redactedText(readBody()));
    }
    if (!waiter.isDone()) {
      throw new Lost(RetryLoss.BROKEN, Messages.noResponse(exchange.url().toString()));
    }
  }

  private void readEvents() {
    EventParser events =
        new EventParser(
            limit,
            (bytes, from, to) -> receiver.receive(Envelope.tryParse(bytes, from, to), waiter));
    Bytes.Feed feed = (chunk, length) -> withinLimit(events.feed(chunk, length));
    boolean more = true;
    while (more && !waiter.isDone()) {
      more = exchange.read(feed);
    }
    exchange.drain(feed);
  }

  private Bytes readBody() {
    Bytes body = new Bytes();
    Bytes.Feed feed =
        (chunk, length) -> {
          body.write(chunk, 0, length);
          return withinLimit(body.size() <= limit);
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

  private boolean withinLimit(boolean fits) {
    if (!fits) {
      waiter.fail(Messages.messageTooLarge(limit));
    }
    return fits;
  }

  private void readJson(Bytes body) {
    List<Envelope> messages;
    try {
      messages = Envelope.parse(body.array(), body.textStart(), body.size());
    } catch (IllegalArgumentException e) {
      String cause = Headers.redact(e.getMessage(), exchange.sent);
      throw Messages.malformed(waiter.attempt.method(), cause)
          .withHttp(details(redactedText(body)));
    }
    receiver.receive(messages, waiter);
  }

  private void readRefusal(HttpReplyAction action, String text) {
    HttpDetails details = details(text);
    if (action == HttpReplyAction.RPC_ERROR_OR_BROKEN
        || action == HttpReplyAction.RPC_ERROR_OR_STATUS) {
      byte[] bytes = text.getBytes(UTF_8);
      List<Envelope> errors =
          Envelope.tryParse(bytes, 0, bytes.length).stream().filter(Reply::isRpcError).toList();
      errors.forEach(error -> error.http = details);
      receiver.receive(errors, waiter);
    }
    waiter.fail(refusal(action, details));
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
                  url, details.headers().getOrDefault("content-type", "no media type"))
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
