package sextet;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** Every failure of the client. {@link #kind} says which. */
public final class McpException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final ErrorKind kind;
  private transient RpcError rpc;
  private transient HttpDetails http;
  private String taskId;
  private transient CallToolResult result;

  /** What an error keeps of an HTTP reply, with the secrets taken out. */
  record HttpDetails(int status, Map<String, String> headers, String body) {}

  McpException(ErrorKind kind, String message) {
    super(message);
    this.kind = kind;
  }

  /** Returns why the call failed. */
  public ErrorKind kind() {
    return kind;
  }

  /** Returns the JSON-RPC error code. {@link RpcCode} names those of the protocol. */
  public OptionalLong code() {
    return rpc == null ? OptionalLong.empty() : OptionalLong.of(rpc.code());
  }

  /** Returns the JSON-RPC error data. */
  public Optional<Json> data() {
    return Optional.ofNullable(rpc).map(RpcError::data);
  }

  /** Returns the HTTP status. */
  public OptionalInt status() {
    return http == null ? OptionalInt.empty() : OptionalInt.of(http.status());
  }

  /** Returns the HTTP reply's headers, in lower case, without those that hold secrets. */
  public Map<String, String> headers() {
    return http == null ? Map.of() : http.headers();
  }

  /** Returns the start of the HTTP reply's body. */
  public Optional<String> body() {
    return Optional.ofNullable(http).map(HttpDetails::body);
  }

  /** Returns the task that was being waited for. It may still be running. */
  public Optional<String> taskId() {
    return Optional.ofNullable(taskId);
  }

  /** Returns the tool's result, if its output schema is the cause. */
  public Optional<CallToolResult> result() {
    return Optional.ofNullable(result);
  }

  /** The error may be shared with other calls, so the id goes on a copy. */
  McpException forTask(String id) {
    McpException copy = new McpException(kind, getMessage()).withRpc(rpc).withHttp(http);
    copy.initCause(getCause());
    copy.taskId = id;
    return copy.withResult(result);
  }

  McpException withResult(CallToolResult value) {
    result = value;
    return this;
  }

  McpException withRpc(RpcError error) {
    rpc = error;
    return this;
  }

  McpException withHttp(HttpDetails details) {
    http = details;
    return this;
  }

  McpException causedBy(Throwable cause) {
    initCause(cause);
    return cause instanceof McpException error ? withRpc(error.rpc).withHttp(error.http) : this;
  }

  boolean hasCode(long code) {
    return rpc != null && rpc.code() == code;
  }

  static String causeOf(Throwable error) {
    return error.getMessage() == null ? error.toString() : error.getMessage();
  }
}
