package sextet;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The requests of a legacy server that are being answered. */
final class Inbound {
  /** The owner is the call on whose stream it came, or null. */
  private record Question(CompletableFuture<InputResponse> answer, Waiter owner) {}

  private final Context context;
  private final Answers answers;
  private final Runnable restartTimeouts;
  private final Map<Json, Question> running = new ConcurrentHashMap<>();

  Inbound(Context context, Answers answers, Runnable restartTimeouts) {
    this.context = context;
    this.answers = answers;
    this.restartTimeouts = restartTimeouts;
  }

  boolean isBusy() {
    return !running.isEmpty();
  }

  /** {@code respond} gets the text of the response, unless it is no longer wanted. */
  void start(Json id, Envelope request, Waiter owner, Consumer<Json> respond) {
    cancel(id);
    // Each takes a thread, so a server must not be able to ask without bound.
    if (running.size() >= context.settings.maxQueuedCallbacks) {
      context.warn(Messages.callbacksDropped(1));
      respond.accept(Envelope.refusal(id, failure()));
      return;
    }
    Question question = new Question(answers.start(request.method, request.params), owner);
    running.put(id, question);
    question
        .answer()
        .whenComplete(
            (answer, error) -> {
              restartTimeouts.run();
              if (!running.remove(id, question) || question.answer().isCancelled()) {
                return;
              }
              if (error == null) {
                respond.accept(Envelope.response(id, withRelatedTask(answer, request.params)));
              } else {
                context.warn(McpException.causeOf(error));
                respond.accept(Envelope.refusal(id, refusal(request.method, error)));
              }
            });
    // Closing may have gone through the questions just before this one was listed.
    if (context.isClosing()) {
      cancel(id);
    }
  }

  void cancel(Json id) {
    Question question = id == null ? null : running.get(id);
    if (question != null) {
      question.answer().cancel(true);
    }
  }

  /** Once a call's stream is dropped, the server can no longer withdraw what it asked there. */
  void cancelOwnedBy(Waiter call) {
    running.forEach(
        (id, question) -> {
          if (question.owner() == call) {
            cancel(id);
          }
        });
  }

  void cancelAll() {
    running.keySet().forEach(this::cancel);
  }

  private static Json withRelatedTask(InputResponse answer, Json params) {
    Json json = answer.toJson();
    Json task = Json.at(params, List.of("_meta", Constants.RELATED_TASK_KEY));
    if (task == null) {
      return json;
    }
    Map<String, Json> members = json.members();
    Map<String, Json> meta = members.getOrDefault("_meta", Json.EMPTY_OBJECT).members();
    meta.put(Constants.RELATED_TASK_KEY, task);
    members.put("_meta", Json.of(meta));
    return Json.of(members);
  }

  private static RpcError refusal(String method, Throwable error) {
    if (Answers.isHandlerFailure(error)) {
      return failure();
    }
    // A mode that the client did not announce is a fault of the params.
    boolean isParams =
        ((McpException) error).kind() == ErrorKind.INVALID_RESPONSE
            || method.equals(ServerRequests.ELICIT);
    return new RpcError(
        isParams ? RpcCode.INVALID_PARAMS : RpcCode.METHOD_NOT_FOUND, error.getMessage());
  }

  private static RpcError failure() {
    return new RpcError(RpcCode.INTERNAL_ERROR, Messages.handlerFailedForServer());
  }
}
