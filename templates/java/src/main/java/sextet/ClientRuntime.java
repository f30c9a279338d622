package sextet;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Puts the parts of a client together, and sends each call and each notice to those that it
 * concerns.
 */
final class ClientRuntime implements Session.Events {
  final Session session;
  final Tasks tasks;
  final Tools tools;
  final Subscriptions subscriptions;

  private final Cache cache;
  private final ToolIndex index;

  ClientRuntime(Settings settings, Wire.Factory wire) {
    session = new Session(settings, wire, this);
    cache = new Cache(session.context);
    tasks = new Tasks(session);
    index =
        new ToolIndex(
            session,
            options ->
                collect(
                    Operations.LIST_TOOLS,
                    options,
                    ListToolsResult::tools,
                    ListToolsResult::nextCursor));
    tools = new Tools(session, index, tasks, () -> forget(Notifications.TOOLS_CHANGED));
    Supplier<List<Resource>> listResources =
        () ->
            collect(
                Operations.LIST_RESOURCES,
                CallOptions.DEFAULT,
                ListResourcesResult::resources,
                ListResourcesResult::nextCursor);
    subscriptions = new Subscriptions(session, listResources, this::forgetAll);
  }

  // The comparisons tell what R is, which the compiler cannot see.
  @SuppressWarnings("unchecked")
  <P, R> R invoke(Operation<P, R> operation, P params, CallOptions options) {
    Call call = Call.start(operation.method(), options);
    if (operation == Operations.CALL_TOOL) {
      return (R) tools.call((CallToolRequestParams) params, call, false).result();
    }
    if (operation == Operations.LIST_TOOLS) {
      return (R) index.learn(options, () -> (ListToolsResult) fetch(operation, params, call));
    }
    return fetch(operation, params, call);
  }

  Json request(String method, Map<String, ?> params, CallOptions options) {
    Operation<Map<String, Json>, Json> operation = Operation.custom(method);
    Map<String, Json> members = operation.argument(params == null ? Map.of() : params).members();
    Json meta = members.remove("_meta");
    CallOptions merged =
        meta != null && meta.isObject() ? options.withMeta(meta.members()) : options;
    Json raw = session.exchange(operation, members, Call.start(method, merged));
    return Results.decode(method, raw, operation.read());
  }

  @Override
  public void onNotification(String method, Json params) {
    forget(method);
    switch (method) {
      case Notifications.RESOURCES_CHANGED -> subscriptions.onResourcesChanged();
      case Notifications.TASK_CHANGED, Notifications.LEGACY_TASK_CHANGED ->
          tasks.onChanged(Json.textAt(params, "taskId"));
      default -> {}
    }
  }

  @Override
  public void onConnected() {
    subscriptions.onConnected();
  }

  @Override
  public void onDisconnected(McpException error) {
    forgetAll();
    subscriptions.onDisconnected(error);
  }

  private <P, R> R fetch(Operation<P, R> operation, P params, Call call) {
    Supplier<Rounds.Answer> load = () -> Rounds.converse(session, operation, params, call);
    if (operation.cache() != null && operation.cache().enabled().test(session.context.settings)) {
      return cache.fetch(operation, params, call, load);
    }
    return Results.read(operation, load.get().raw(), session.context);
  }

  private <R, T> List<T> collect(
      Operation<PaginatedRequestParams, R> list,
      CallOptions options,
      Function<R, List<T>> items,
      Function<R, String> nextCursor) {
    Function<String, R> fetchPage =
        cursor -> invoke(list, PaginatedRequestParams.builder().cursor(cursor).build(), options);
    return Paged.of(session, list, fetchPage, items, nextCursor).ifOffered();
  }

  /** Drops what a notification of this method puts out of date. */
  private void forget(String method) {
    if (Notifications.CHANGE_NOTICES.contains(method)) {
      cache.clear(operation -> operation.cache().clearedBy().contains(method));
    }
    if (method.equals(Notifications.TOOLS_CHANGED)) {
      index.clear();
    }
  }

  private void forgetAll() {
    cache.clear(operation -> true);
    index.clear();
  }
}
