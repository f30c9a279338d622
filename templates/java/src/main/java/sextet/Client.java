package sextet;

import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A connection to one server, in whichever era it speaks. Any number of threads may call it at
 * once. Every failure is an {@link McpException}. Interrupting a thread cancels its call, and
 * leaves the thread interrupted.
 */
public final class Client extends Methods implements AutoCloseable {
  private Client(ClientRuntime runtime) {
    super(runtime);
  }

  /** Starts a client with options. */
  public static ClientBuilder builder() {
    return new ClientBuilder();
  }

  /** Connects to an http, https, ws or wss URL with the default options. */
  public static Client connect(URI url) {
    return builder().connect(url);
  }

  /** Starts a server that speaks on stdio, and connects with the default options. */
  public static Client connect(Command command) {
    return builder().connect(command);
  }

  /** Connects over a transport of your own, with the default options. */
  public static Client connect(Transport transport) {
    return builder().connect(transport);
  }

  static Client open(Settings settings, Wire.Factory wire) {
    ClientRuntime runtime = new ClientRuntime(settings, wire);
    try {
      Call call = Call.plain("connect");
      runtime.session.link(call);
      runtime.subscriptions.start(call);
    } catch (RuntimeException e) {
      runtime.session.close();
      throw e;
    }
    return new Client(runtime);
  }

  /** Returns a view of this client whose methods return futures. */
  public AsyncClient async() {
    return new AsyncClient(this, session.context.workers);
  }

  /** Returns the era that the server turned out to speak. */
  public Era getEra() {
    return session.server().era();
  }

  /**
   * Returns the server's name, version, capabilities and instructions, as it gave them on
   * connecting.
   */
  public Server getServer() {
    return session.server();
  }

  /** Asks a modern server to describe itself. A legacy one gives nothing. */
  public Optional<DiscoverResult> discover() {
    return discover(CallOptions.DEFAULT);
  }

  /** Asks a modern server to describe itself. A legacy one gives nothing. */
  public Optional<DiscoverResult> discover(CallOptions callOptions) {
    if (getEra() != Era.MODERN) {
      return Optional.empty();
    }
    return Optional.of(runtime.invoke(Operations.DISCOVER, new RequestParams(), callOptions));
  }

  /** Fetches every list that the server offers. The others come back empty. */
  public Catalog inspectCatalog() {
    return inspectCatalog(CallOptions.DEFAULT);
  }

  /** Fetches every list that the server offers. The others come back empty. */
  public Catalog inspectCatalog(CallOptions callOptions) {
    return catalog(callOptions);
  }

  /** Sets the lowest level of log entry that the server should send from now on. */
  public void setLogLevel(LoggingLevel level) {
    setLogLevel(level, CallOptions.DEFAULT);
  }

  /** Sets the lowest level of log entry that the server should send from now on. */
  public void setLogLevel(LoggingLevel level, CallOptions callOptions) {
    session.setLogLevel(level, callOptions);
  }

  /** Like {@code callTool}, but if the call becomes a task, returns the task instead of waiting. */
  public ToolStart startTool(String name) {
    return startTool(name, null);
  }

  /** Like {@code callTool}, but if the call becomes a task, returns the task instead of waiting. */
  public ToolStart startTool(String name, Map<String, ?> arguments) {
    return startTool(name, arguments, CallOptions.DEFAULT);
  }

  /** Like {@code callTool}, but if the call becomes a task, returns the task instead of waiting. */
  public ToolStart startTool(String name, Map<String, ?> arguments, CallOptions callOptions) {
    var params =
        CallToolRequestParams.builder(name)
            .arguments(Operations.CALL_TOOL.argument(arguments))
            .build();
    return runtime.tools.call(params, Call.start(Operations.CALL_TOOL.method(), callOptions), true);
  }

  /** Returns a task's state. Any client of the same server and user can ask, given the id. */
  public DetailedTask getTask(String taskId) {
    return getTask(taskId, CallOptions.DEFAULT);
  }

  /** Returns a task's state. Any client of the same server and user can ask, given the id. */
  public DetailedTask getTask(String taskId, CallOptions callOptions) {
    return runtime.tasks.get(taskId, Call.start(Operations.POLL_TASK.method(), callOptions));
  }

  /**
   * Waits for a task's result, and answers its requests for input. Cancelling the wait leaves the
   * task running.
   */
  public CallToolResult waitForTask(String taskId) {
    return waitForTask(taskId, CallOptions.DEFAULT);
  }

  /**
   * Waits for a task's result, and answers its requests for input. Cancelling the wait leaves the
   * task running.
   */
  public CallToolResult waitForTask(String taskId, CallOptions callOptions) {
    return runtime.tasks.await(
        taskId, null, Call.start(Operations.POLL_TASK.method(), callOptions));
  }

  /**
   * Has {@code onResourceUpdated} run when the resource changes, and returns once the server has
   * agreed.
   */
  public void subscribe(String uri) {
    subscribe(uri, CallOptions.DEFAULT);
  }

  /**
   * Has {@code onResourceUpdated} run when the resource changes, and returns once the server has
   * agreed. Of the options, only the deadline applies.
   */
  public void subscribe(String uri, CallOptions callOptions) {
    runtime.subscriptions.subscribe(uri, Call.start("subscribe", callOptions));
  }

  /** Undoes one {@code subscribe}. The subscription ends when each has been undone. */
  public void unsubscribe(String uri) {
    unsubscribe(uri, CallOptions.DEFAULT);
  }

  /**
   * Undoes one {@code subscribe}. The subscription ends when each has been undone. Of the options,
   * only the deadline applies.
   */
  public void unsubscribe(String uri, CallOptions callOptions) {
    runtime.subscriptions.unsubscribe(uri, Call.start("unsubscribe", callOptions));
  }

  /**
   * Sends a method that the spec lacks, and returns its result as it came. It is never repeated if
   * it may have run.
   */
  public Json request(String method, Map<String, ?> params) {
    return request(method, params, CallOptions.DEFAULT);
  }

  /**
   * Sends a method that the spec lacks, and returns its result as it came. It is never repeated if
   * it may have run.
   */
  public Json request(String method, Map<String, ?> params, CallOptions callOptions) {
    return runtime.request(method, params, callOptions);
  }

  /** Replaces the {@code roots} option, and tells a legacy server. */
  public void setRoots(List<Root> roots) {
    session.setRoots(roots);
  }

  /**
   * Fails the calls in flight, and ends the session or the child process. A second call does
   * nothing.
   */
  @Override
  public void close() {
    session.close();
  }
}
