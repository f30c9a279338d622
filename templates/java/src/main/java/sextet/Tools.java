package sextet;

import java.util.Map;
import sextet.Choices.LegacyTaskAction;
import sextet.Choices.OutputAction;
import sextet.Choices.ToolErrorAction;
import sextet.ToolIndex.Definition;

/** Everything that a tool call involves beyond a plain request. */
final class Tools {
  private final Session session;
  private final ToolIndex index;
  private final Tasks tasks;

  /** Drops what the client knows of the tools, after a sign that it is out of date. */
  private final Runnable forget;

  Tools(Session session, ToolIndex index, Tasks tasks, Runnable forget) {
    this.session = session;
    this.index = index;
    this.tasks = tasks;
    this.forget = forget;
  }

  /** With {@code wantsHandle}, a task is returned instead of awaited. */
  ToolStart call(CallToolRequestParams params, Call call, boolean wantsHandle) {
    for (boolean relisted = false; ; relisted = true) {
      Definition definition = index.find(params.name(), call);
      ToolStart start;
      try {
        start = send(params, call, definition, wantsHandle);
      } catch (McpException e) {
        if (Decisions.decideToolError(e.hasCode(RpcCode.HEADER_MISMATCH), relisted)
            == ToolErrorAction.REPORT) {
          throw e;
        }
        forget.run();
        continue;
      }
      if (start.task() != null && wantsHandle) {
        return start;
      }
      CallToolResult result =
          start.task() == null ? start.result() : tasks.awaitOwn(start.task(), call);
      checkOutput(params.name(), definition, result);
      return new ToolStart(null, result, null);
    }
  }

  private ToolStart send(
      CallToolRequestParams params, Call call, Definition definition, boolean wantsHandle) {
    boolean asksForTask =
        Decisions.decideLegacyTask(allowsLegacyTasks(), definition.taskNeed(), wantsHandle)
            == LegacyTaskAction.ASK_FOR_TASK;
    CallToolRequestParams sent =
        asksForTask
            ? CallToolRequestParams.builder(params.name())
                .arguments(params.arguments())
                .task(new LegacyTaskRequest())
                .build()
            : params;
    Map<String, String> mirrored = ParamHeaders.mirror(definition.headers(), params.arguments());
    Call toolCall =
        new Call(call.method(), call.options(), call.deadline(), definition.repeatable(), mirrored);
    Rounds.Answer answer = Rounds.converse(session, Operations.CALL_TOOL, sent, toolCall);
    Json raw = answer.raw();
    if (answer.isTask()) {
      return new ToolStart(Results.decode(call.method(), raw, Task::read), null, null);
    }
    if (asksForTask && Results.decode(call.method(), raw, Tools::hasTask)) {
      LegacyTask task = Results.decode(call.method(), raw, LegacyCreateTaskResult::read).task();
      return new ToolStart(Tasks.fromLegacy(task), null, null);
    }
    return new ToolStart(null, Results.decode(call.method(), raw, CallToolResult::read), null);
  }

  private static boolean hasTask(Input in) {
    return Json.isSet(in.object().get("task"));
  }

  private boolean allowsLegacyTasks() {
    ServerCapabilities capabilities = session.server().capabilities();
    return !session.isModern()
        && capabilities != null
        && Json.isSet(Json.at(capabilities.tasks(), Constants.LEGACY_TOOL_TASKS));
  }

  private void checkOutput(String name, Definition definition, CallToolResult result) {
    Context context = session.context;
    OutputValidation mode = context.settings.outputValidation;
    boolean isError = Boolean.TRUE.equals(result.isError());
    if (Decisions.decideOutput(mode != OutputValidation.OFF, definition.output() != null, isError)
        == OutputAction.SKIP) {
      return;
    }
    String problem =
        definition
            .output()
            .problemWith(
                result.structuredContent(),
                cause -> context.warn(Messages.schemaUnusable(name, cause)));
    if (problem == null) {
      return;
    }
    McpException error = Messages.outputMismatch(name, problem).withResult(result);
    if (mode == OutputValidation.WARN) {
      context.warn(error.getMessage());
      return;
    }
    forget.run();
    throw error;
  }
}
