package sextet;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import sextet.Choices.TaskNeed;

/** The tools that the client has seen listed, kept apart for each set of per-call credentials. */
final class ToolIndex {
  /** What a call needs to know of its tool. The output is null if it has no schema. */
  record Definition(
      boolean repeatable,
      TaskNeed taskNeed,
      Map<String, List<String>> headers,
      OutputCheck output) {}

  private static final Definition UNLISTED = new Definition(false, TaskNeed.NEVER, Map.of(), null);

  private final class Scope {
    final Map<String, Definition> definitions = new ConcurrentHashMap<>();
    private CompletableFuture<Void> loading;
    private long waitLimit;

    /**
     * Lists the tools, unless that has been tried. A list that fails or is slow does not stop the
     * call.
     */
    void load(Call call) {
      call.check();
      synchronized (this) {
        if (loading == null) {
          waitLimit = Clock.after(context.settings.backgroundWait);
          loading = context.workers.runAsync(() -> list(call.options().headers));
        }
      }
      context.await(call, loading, waitLimit);
    }
  }

  private final Session session;
  private final Context context;
  private final Consumer<CallOptions> listAll;

  /** The oldest comes first. */
  private final Map<Map<String, String>, Scope> scopes = new LinkedHashMap<>();

  /** For calls without credentials of their own, which thus take no lock. */
  private volatile Scope common = new Scope();

  ToolIndex(Session session, Consumer<CallOptions> listAll) {
    this.session = session;
    this.context = session.context;
    this.listAll = listAll;
  }

  Definition find(String name, Call call) {
    Scope scope = scope(call.options());
    Definition known = scope.definitions.get(name);
    if (known != null) {
      return known;
    }
    if (session.offers(Operations.LIST_TOOLS)) {
      scope.load(call);
    }
    // A change notice may have replaced the scope before the list began.
    Definition loaded = scope.definitions.get(name);
    return loaded == null ? scope(call.options()).definitions.getOrDefault(name, UNLISTED) : loaded;
  }

  /** Learns from a page of tools, and takes out those whose headers are invalid. */
  ListToolsResult learn(CallOptions options, Supplier<ListToolsResult> fetchPage) {
    // A page that a change notice overtakes goes to a scope that is no longer used.
    Scope scope = scope(options);
    ListToolsResult page = fetchPage.get();
    List<Tool> kept = new ArrayList<>();
    for (Tool tool : page.tools()) {
      try {
        scope.definitions.put(tool.name(), define(tool));
        kept.add(tool);
      } catch (IllegalArgumentException e) {
        context.warn(Messages.toolLeftOut(tool.name(), e.getMessage()));
      }
    }
    return new ListToolsResult(
        List.copyOf(kept),
        page.nextCursor(),
        page.ttlMs(),
        page.cacheScope(),
        page.resultType(),
        page.meta(),
        page.extra());
  }

  synchronized void clear() {
    common = new Scope();
    scopes.clear();
  }

  private Scope scope(CallOptions options) {
    Map<String, String> credentials =
        options.headers.isEmpty() ? Map.of() : Headers.select(options.headers, true);
    if (credentials.isEmpty()) {
      return common;
    }
    synchronized (this) {
      if (!scopes.containsKey(credentials) && scopes.size() >= Constants.MAX_TOOL_SCOPES) {
        scopes.remove(scopes.keySet().iterator().next());
      }
      return scopes.computeIfAbsent(credentials, key -> new Scope());
    }
  }

  private void list(Map<String, String> headers) {
    try {
      listAll.accept(CallOptions.builder().headers(headers).build());
    } catch (McpException e) {
      // The call itself reports a closed client and bad headers.
      if (!context.isClosing() && e.kind() != ErrorKind.CONFIG) {
        context.warn(Messages.toolsNotLoaded(e.getMessage()));
      }
    }
  }

  private Definition define(Tool tool) {
    ToolAnnotations hints = tool.annotations();
    boolean repeatable =
        hints != null
            && (Boolean.TRUE.equals(hints.readOnlyHint())
                || Boolean.TRUE.equals(hints.idempotentHint()));
    TaskSupport support = tool.execution() == null ? null : tool.execution().taskSupport();
    return new Definition(
        repeatable,
        Choices.classifyTaskNeed(support == null ? "" : support.value()),
        session.mirrorsHeaders() ? ParamHeaders.find(tool.inputSchema()) : Map.of(),
        tool.outputSchema() == null ? null : new OutputCheck(tool.outputSchema()));
  }
}
