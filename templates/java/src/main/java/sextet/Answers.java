package sextet;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import sextet.Choices.InputKind;

/** Answers a server's requests for input, in a round, in a task or on a legacy connection alike. */
final class Answers {
  private final Context context;
  private final Settings settings;

  /** Null if the client offers none. */
  private volatile List<Root> roots;

  Answers(Context context) {
    this.context = context;
    this.settings = context.settings;
    this.roots = settings.roots == null ? null : checked(settings.roots);
  }

  void setRoots(List<Root> replacement) {
    if (roots == null) {
      throw Messages.rootsNotOffered();
    }
    roots = checked(replacement);
  }

  /** Whether a legacy server may have anything to ask. */
  boolean answersAnything() {
    return !capabilities(false).equals(new ClientCapabilities());
  }

  ClientCapabilities capabilities(boolean modern) {
    ClientCapabilities.Builder all = ClientCapabilities.builder();
    if (roots != null) {
      all.roots(RootsCapability.builder().listChanged(modern ? null : true).build());
    }
    Json form = settings.elicitation == null ? null : Json.EMPTY_OBJECT;
    Json url = settings.urlElicitation == null ? null : Json.EMPTY_OBJECT;
    if (form != null || url != null) {
      all.elicitation(ElicitationCapability.builder().form(form).url(url).build());
    }
    if (modern) {
      all.extensions(Map.of(Constants.TASKS_EXTENSION, Json.EMPTY_OBJECT));
    }
    return all.build();
  }

  /**
   * Answers one request after another, so that a user sees one question at a time. Cancelling or
   * closing ends the wait at once, and interrupts the handler.
   */
  Map<String, InputResponse> answerAll(Map<String, InputRequest> requests, Call call) {
    Map<String, InputResponse> all = new LinkedHashMap<>();
    requests.forEach(
        (key, request) -> {
          call.check();
          Json json = request.toJson();
          Json params = json.get("params");
          var answer =
              start(
                  String.valueOf(Json.textAt(json, "method")),
                  Json.isSet(params) ? params : Json.EMPTY_OBJECT);
          try {
            all.put(key, context.await(call, answer));
          } finally {
            answer.cancel(true);
          }
        });
    return all;
  }

  /**
   * Answers on a thread of its own, which cancelling the future interrupts. It fails with an
   * McpException.
   */
  CompletableFuture<InputResponse> start(String method, Json params) {
    return context.handlers.supplyAsync(() -> answer(method, params));
  }

  /** Whether the error is a handler's own failure, whose details are not for the server. */
  static boolean isHandlerFailure(Throwable error) {
    return !(error instanceof McpException) || error.getCause() != null;
  }

  private InputResponse answer(String method, Json raw) {
    Json params = Results.decode(method, raw, Input::json);
    InputKind kind = classify(method, params);
    switch (kind) {
      case ROOTS -> {
        require(method, kind, roots, "roots");
        return new ListRootsResult(roots);
      }
      case FORM -> {
        require(method, kind, settings.elicitation, "elicitation");
        var form = Results.decode(method, params, ElicitRequestFormParams::read);
        return withDefaults(form, ask(method, settings.elicitation, form));
      }
      default -> {
        // The table lets only a page through, since nothing can answer the other kinds.
        require(method, kind, settings.urlElicitation, "urlElicitation");
        return ask(
            method,
            settings.urlElicitation,
            Results.decode(method, params, ElicitRequestUrlParams::read));
      }
    }
  }

  private static void require(String method, InputKind kind, Object handler, String option) {
    switch (Decisions.decideInput(kind, handler != null, Constants.HAS_SAMPLING)) {
      case FAIL_UNKNOWN -> throw Messages.inputUnknown(method);
      case FAIL_SAMPLING -> throw Messages.samplingUnsupported();
      case FAIL_NO_HANDLER -> throw Messages.inputUnavailable(method, option);
      case ANSWER -> {}
    }
  }

  private static <P> ElicitResult ask(String method, Handler<P, ElicitResult> handler, P params) {
    try {
      // An answer that is null, or has no JSON form, is the handler's failure too.
      return ElicitResult.fromJson(handler.answer(params).toJson());
    } catch (Throwable e) {
      McpException error = Messages.handlerFailed(method, McpException.causeOf(e));
      error.initCause(e);
      throw error;
    }
  }

  private static InputKind classify(String method, Json params) {
    return switch (method) {
      case ServerRequests.LIST_ROOTS -> InputKind.ROOTS;
      case ServerRequests.CREATE_MESSAGE -> InputKind.SAMPLING;
      case ServerRequests.ELICIT ->
          switch (Objects.requireNonNullElse(Json.textAt(params, "mode"), "form")) {
            case "form" -> InputKind.FORM;
            case "url" -> InputKind.URL;
            default -> InputKind.OTHER;
          };
      default -> InputKind.OTHER;
    };
  }

  private static ElicitResult withDefaults(ElicitRequestFormParams form, ElicitResult answer) {
    if (!answer.action().equals(ElicitAction.ACCEPT)) {
      return answer;
    }
    Map<String, Json> content = new LinkedHashMap<>();
    form.requestedSchema()
        .properties()
        .forEach(
            (name, field) -> {
              Json fallback = field.toJson().get("default");
              if (Json.isSet(fallback)) {
                content.put(name, fallback);
              }
            });
    if (answer.content() != null) {
      content.putAll(answer.content());
    }
    return new ElicitResult(answer.action(), content, answer.meta(), answer.extra());
  }

  private static List<Root> checked(List<Root> roots) {
    for (Root root : roots) {
      if (!root.uri().startsWith(Constants.ROOT_SCHEME)) {
        throw Messages.badRoot(root.uri());
      }
    }
    return List.copyOf(roots);
  }
}
