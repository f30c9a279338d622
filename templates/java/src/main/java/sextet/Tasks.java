package sextet;

import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import sextet.Choices.TaskPhase;
import sextet.Waiter.Listening;

/** Follows tasks to their end, in both eras. */
final class Tasks {
  /** One wait for one task. */
  private static final class Watch {
    final String taskId;
    final Set<String> answered = new HashSet<>();
    final CompletableFuture<Void> ended = new CompletableFuture<>();

    /** Completes when a notification says that the task has changed since the last poll began. */
    volatile CompletableFuture<Void> changed = new CompletableFuture<>();

    boolean listening;

    Watch(String taskId) {
      this.taskId = taskId;
    }

    void wake() {
      changed.complete(null);
    }
  }

  private final Session session;
  private final Context context;
  private final Set<Watch> watches = ConcurrentHashMap.newKeySet();

  /** A notification can overtake the caller on its way from the task's creation to its wait. */
  private volatile String lastChanged;

  Tasks(Session session) {
    this.session = session;
    this.context = session.context;
  }

  static Task fromLegacy(LegacyTask task) {
    return new Task(
        task.taskId(),
        task.status(),
        task.createdAt(),
        task.lastUpdatedAt(),
        task.ttl(),
        task.statusMessage(),
        task.pollInterval(),
        task.extra());
  }

  DetailedTask get(String taskId, Call call) {
    var params = new TaskRequestParams(taskId);
    if (session.isModern()) {
      return session.invoke(Operations.POLL_TASK, params, call.followUp(), DetailedTask::read);
    }
    return detailed(
        fromLegacy(
            session.invoke(
                Operations.POLL_LEGACY_TASK, params, call.followUp(), LegacyTask::read)));
  }

  /**
   * Waits for the task of a call. If the caller gives up, nobody else has its id, so the task is
   * cancelled.
   */
  CallToolResult awaitOwn(Task task, Call call) {
    try {
      return await(task.taskId(), task, call);
    } catch (McpException e) {
      if (Thread.currentThread().isInterrupted() || call.isOverdue()) {
        session.sendAndForget(
            Operations.CANCEL_TASK, new TaskRequestParams(task.taskId()), call.followUp());
      }
      throw e;
    }
  }

  /** The seed is the state that came with the task's creation, or null. */
  CallToolResult await(String taskId, Task seed, Call call) {
    Watch watch = new Watch(taskId);
    watches.add(watch);
    if (taskId.equals(lastChanged)) {
      watch.wake();
    }
    try {
      return follow(watch, seed, call.followUp());
    } catch (McpException e) {
      throw e.forTask(taskId);
    } finally {
      watches.remove(watch);
      watch.ended.complete(null);
    }
  }

  void onChanged(String taskId) {
    lastChanged = taskId;
    for (Watch watch : watches) {
      if (watch.taskId.equals(taskId)) {
        watch.wake();
      }
    }
  }

  private CallToolResult follow(Watch watch, Task seed, Call call) {
    for (boolean polled = seed == null; ; polled = true) {
      DetailedTask task = polled ? poll(watch, call) : detailed(seed);
      Map<String, InputRequest> requests =
          new LinkedHashMap<>(Objects.requireNonNullElse(task.inputRequests(), Map.of()));
      requests.keySet().removeAll(watch.answered);
      TaskPhase phase = Choices.classifyTaskPhase(task.status().value());
      switch (Decisions.decideTask(phase, session.isModern(), polled, !requests.isEmpty())) {
        case FETCH_RESULT -> {
          return fetchLegacyResult(watch.taskId, call);
        }
        case RETURN_RESULT -> {
          return resultOf(task);
        }
        case RAISE -> throw failureOf(watch.taskId, task, call.options());
        case ANSWER_AND_UPDATE -> {
          var params =
              new UpdateTaskRequestParams(watch.taskId, session.answers.answerAll(requests, call));
          session.invoke(Operations.PROVIDE_TASK_INPUT, params, call);
          watch.answered.addAll(requests.keySet());
        }
        case WAIT_THEN_POLL -> {
          listen(watch, call);
          context.await(call, watch.changed, nextPoll(task));
        }
        case POLL_NOW -> {}
      }
    }
  }

  private DetailedTask poll(Watch watch, Call call) {
    watch.changed = new CompletableFuture<>();
    return get(watch.taskId, call);
  }

  private long nextPoll(DetailedTask task) {
    Long suggested = task.pollIntervalMs();
    Duration interval =
        suggested == null ? context.settings.pollInterval : Duration.ofMillis(suggested);
    return Math.max(Clock.after(interval), Clock.after(Constants.MIN_POLL_INTERVAL));
  }

  /** Asks a modern server for the task's notifications, once. */
  private void listen(Watch watch, Call call) {
    if (watch.listening || !session.isModern()) {
      return;
    }
    watch.listening = true;
    SubscriptionFilter filter = SubscriptionFilter.builder().taskIds(List.of(watch.taskId)).build();
    // The task may have changed before the stream opened.
    Listening listening = new Listening(watch.ended, granted -> watch.wake());
    context.workers.start(
        () -> {
          try {
            session.listen(filter, call, listening);
          } catch (McpException | Lost e) {
            // Notifications only hasten the next poll.
          }
        });
  }

  private CallToolResult fetchLegacyResult(String taskId, Call call) {
    try {
      return session.invoke(
          Operations.FETCH_LEGACY_TASK_RESULT,
          new TaskRequestParams(taskId),
          call,
          CallToolResult::read);
    } catch (McpException e) {
      if (e.kind() != ErrorKind.RPC) {
        throw e;
      }
      throw Messages.taskFailed(taskId, TaskStatus.FAILED.value(), e.getMessage()).causedBy(e);
    }
  }

  private McpException failureOf(String taskId, DetailedTask task, CallOptions options) {
    RpcError error = task.error() == null ? null : Results.redact(task.error(), options, context);
    String cause =
        error == null
            ? context.redact(Objects.requireNonNullElse(task.statusMessage(), ""), options)
            : error.message();
    return Messages.taskFailed(taskId, task.status().value(), cause).withRpc(error);
  }

  private static CallToolResult resultOf(DetailedTask task) {
    String method = Operations.POLL_TASK.method();
    if (task.result() == null) {
      throw Messages.malformed(method, Messages.noTaskResult());
    }
    return Results.decode(method, task.result(), CallToolResult::read);
  }

  private static DetailedTask detailed(Task task) {
    return Results.decode(Operations.POLL_TASK.method(), task.toJson(), DetailedTask::read);
  }
}
