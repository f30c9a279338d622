package sextet;

import java.util.ArrayList;
import java.util.List;

/** The members of a JSON-RPC message, still undecoded. One that is absent is null. */
final class Envelope {
  /** No request has this id. */
  static final long NO_ID = 0;

  boolean hasVersion;
  Json id;
  String method;
  Json params = Json.EMPTY_OBJECT;
  Json result;
  Json error;

  /** The reply that it was the body of, if that had an error status. */
  McpException.HttpDetails http;

  private Envelope(Json message) {
    Skim members = Skim.members(message);
    while (members.next()) {
      Json value = members.value();
      switch (members.key()) {
        case "jsonrpc" -> hasVersion = true;
        case "id" -> id = value;
        case "method" -> method = value.isString() ? Skim.text(value) : null;
        case "params" -> params = value.isNull() ? params : value;
        case "result" -> result = value;
        case "error" -> error = value;
        default -> {}
      }
    }
    if (!members.isAtEnd()) {
      throw Skim.broken();
    }
  }

  /** Splits a message or a batch. It throws IllegalArgumentException if the text is not JSON. */
  static List<Envelope> parse(byte[] bytes, int from, int to) {
    Json json = Skim.trim(bytes, from, to);
    if (json == null) {
      return List.of();
    }
    if (json.isObject()) {
      return List.of(new Envelope(json));
    }
    List<Envelope> batch = new ArrayList<>();
    for (Json item : json.elements()) {
      if (item.isObject()) {
        batch.add(new Envelope(item));
      }
    }
    return batch;
  }

  /** Finds no message in text that is not JSON, such as a banner on stdout. */
  static List<Envelope> tryParse(byte[] bytes, int from, int to) {
    try {
      return parse(bytes, from, to);
    } catch (IllegalArgumentException e) {
      return List.of();
    }
  }

  /** The request that an id or a progress token refers to. */
  static long requestId(Json id) {
    if (id == null || !id.isNumber()) {
      return NO_ID;
    }
    String text = id.toString();
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException e) {
      return looseInteger(id);
    }
  }

  /** Servers that hold every number as a double send 7 back as 7.0. */
  private static long looseInteger(Json id) {
    try {
      return id.asLong();
    } catch (IllegalArgumentException e) {
      return NO_ID;
    }
  }

  static void begin(Output out) {
    out.beginObject();
    out.member("jsonrpc", "2.0");
  }

  static Json notification(String method, Jsonable params) {
    return message("method", method, "params", params);
  }

  static Json response(Json id, Jsonable result) {
    return message("id", id, "result", result);
  }

  static Json refusal(Json id, RpcError error) {
    return message("id", id, "error", error);
  }

  private static Json message(String headKey, Object head, String bodyKey, Jsonable body) {
    return Output.capture(
        out -> {
          begin(out);
          out.member(headKey, head);
          if (body != null) {
            out.member(bodyKey, body);
          }
          out.endObject();
        });
  }
}
