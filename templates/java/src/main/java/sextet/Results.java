package sextet;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import sextet.Choices.ResultAction;
import sextet.Choices.ResultKind;
import sextet.Waiter.Attempt;

/** Turns the outcome of a response into the operation's type, or into an error. */
final class Results {
  private Results() {}

  /** What a raw result asks of the client. It throws for a type that the operation cannot have. */
  static ResultAction actionFor(Operation<?, ?> operation, Json raw) {
    String type;
    try {
      type = Json.textAt(raw, "resultType");
    } catch (IllegalArgumentException e) {
      throw Messages.malformed(operation.method(), e.getMessage());
    }
    ResultKind kind = type == null ? ResultKind.COMPLETE : Choices.classifyResultKind(type);
    ResultAction action =
        Decisions.decideResult(kind, operation.resend() != null, operation.mayBeTask());
    if (action == ResultAction.FAIL_TYPE) {
      throw Messages.unknownResultType(operation.method(), type);
    }
    return action;
  }

  static <R> R decode(String method, Json raw, Function<Input, R> reader) {
    try {
      return raw.read(reader);
    } catch (IllegalArgumentException e) {
      throw Messages.malformed(method, e.getMessage());
    }
  }

  /** Turns a complete raw result into the operation's type. */
  static <R> R read(Operation<?, R> operation, Json raw, Context context) {
    try {
      return readLeniently(operation, raw, context);
    } catch (IllegalArgumentException e) {
      throw Messages.malformed(operation.method(), e.getMessage());
    }
  }

  static McpException error(Attempt attempt, Envelope response, Context context) {
    String method = attempt.method();
    CallOptions options = attempt.call().options();
    try {
      RpcError error = redact(RpcError.fromJson(response.error), options, context);
      return Messages.rpcFailed(method, error.code(), error.message())
          .withRpc(error)
          .withHttp(response.http);
    } catch (IllegalArgumentException e) {
      return Messages.malformed(method, context.redact(e.getMessage(), options))
          .withHttp(response.http);
    }
  }

  /** Servers quote the credential that they refuse. */
  static RpcError redact(RpcError error, CallOptions options, Context context) {
    Json data = error.data() == null ? null : redact(error.data(), options, context);
    return new RpcError(error.code(), context.redact(error.message(), options), data, null);
  }

  private static Json redact(Json data, CallOptions options, Context context) {
    try {
      // Writing it anew undoes the escapes that would hide a secret.
      String text = Json.of(data.toJava()).toString();
      String redacted = context.redact(text, options);
      return redacted.equals(text) ? data : Json.parse(redacted);
    } catch (IllegalArgumentException e) {
      // The secret was not inside a string.
      return Json.of(Constants.REDACTED);
    }
  }

  private static <R> R readLeniently(Operation<?, R> operation, Json raw, Context context) {
    try {
      return raw.read(operation.read());
    } catch (IllegalArgumentException e) {
      Json items = operation.items() == null ? null : raw.get(operation.items().key());
      if (items == null || !items.isArray()) {
        throw e;
      }
      // One bad item must not hide the rest of a list.
      Map<String, Object> page = new LinkedHashMap<>(raw.members());
      page.put(operation.items().key(), goodItems(operation, items.elements(), context));
      return Json.of(page).read(operation.read());
    }
  }

  private static List<Json> goodItems(
      Operation<?, ?> operation, List<Json> items, Context context) {
    List<Json> good = new ArrayList<>();
    for (int index = 0; index < items.size(); index++) {
      try {
        items.get(index).read(operation.items().read());
        good.add(items.get(index));
      } catch (IllegalArgumentException e) {
        context.warn(Messages.itemLeftOut(index, operation.method(), e.getMessage()));
      }
    }
    return good;
  }
}
