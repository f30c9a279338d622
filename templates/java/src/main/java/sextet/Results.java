package sextet;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import sextet.Decisions.ResultKind;

/** Turns the outcome of a response into the operation's type, or into an error. */
final class Results {
  private Results() {}

  static <R> R read(Operation<?, R> operation, Json raw, Context context) {
    String method = operation.method();
    if (raw == null) {
      throw Messages.malformed(method, "the result is missing");
    }
    try {
      Json member = raw.get("resultType");
      String type = member != null && member.isString() ? Skim.text(member) : null;
      ResultKind kind = type == null ? ResultKind.COMPLETE : Decisions.classifyResultKind(type);
      return switch (Decisions.decideResult(kind, operation.takesInput())) {
        case DELIVER -> decode(operation, raw, context);
        case FAIL_INPUT -> throw Messages.inputNeeded(method);
        case FAIL_TYPE -> throw Messages.unknownResultType(method, type);
      };
    } catch (IllegalArgumentException e) {
      throw Messages.malformed(method, e.getMessage());
    }
  }

  static McpException error(String method, Envelope response) {
    try {
      RpcError error = RpcError.fromJson(response.error);
      return Messages.rpcFailed(method, error.code(), error.message())
          .withRpc(error)
          .withHttp(response.http);
    } catch (IllegalArgumentException e) {
      return Messages.malformed(method, e.getMessage()).withHttp(response.http);
    }
  }

  private static <R> R decode(Operation<?, R> operation, Json raw, Context context) {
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
