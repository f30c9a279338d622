package sextet;

import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The settings of one call. They are immutable, so calls can share them. To cancel a call,
 * interrupt its thread or cancel its future.
 */
public final class CallOptions {
  /** Leaves everything as the client has it. */
  public static final CallOptions DEFAULT = builder().build();

  final Duration timeout;
  final Duration deadline;
  final Consumer<? super Progress> onProgress;
  final Map<String, ?> meta;
  final Map<String, String> headers;
  final boolean refresh;

  private CallOptions(Builder builder) {
    timeout = builder.timeout;
    deadline = builder.deadline;
    onProgress = builder.onProgress;
    meta = builder.meta;
    headers = builder.headers;
    refresh = builder.refresh;
  }

  /** Starts from the defaults. */
  public static Builder builder() {
    return new Builder();
  }

  /** A copy whose {@code _meta} also has these members, unless it has their names already. */
  CallOptions withMeta(Map<String, ?> members) {
    Map<String, Object> merged = new LinkedHashMap<>(members);
    merged.putAll(meta);
    return builder()
        .timeout(timeout)
        .deadline(deadline)
        .onProgress(onProgress)
        .meta(merged)
        .headers(headers)
        .refresh(refresh)
        .build();
  }

  /** Sets the options by name. */
  public static final class Builder {
    private Duration timeout;
    private Duration deadline;
    private Consumer<? super Progress> onProgress;
    private Map<String, ?> meta = Map.of();
    private Map<String, String> headers = Map.of();
    private boolean refresh;

    private Builder() {}

    /** How long the call may go without an answer or progress, in place of the client's setting. */
    public Builder timeout(Duration value) {
      timeout = value;
      return this;
    }

    /**
     * How long the call may take in all, whatever progress it reports. A list gets this for each
     * page.
     */
    public Builder deadline(Duration value) {
      deadline = value;
      return this;
    }

    /**
     * Receives progress reports on the calling thread, in order and before the call returns. If it
     * throws, the call is cancelled and fails with that.
     */
    public Builder onProgress(Consumer<? super Progress> callback) {
      onProgress = callback;
      return this;
    }

    /** Further members for the request's {@code _meta}, as {@link Json#of} takes them. */
    public Builder meta(Map<String, ?> value) {
      meta = Collections.unmodifiableMap(new LinkedHashMap<>(value));
      return this;
    }

    /** Further HTTP headers, which replace the client's of the same name. */
    public Builder headers(Map<String, String> value) {
      headers = Map.copyOf(value);
      return this;
    }

    /** Asks the server even if the cache has a fresh result. */
    public Builder refresh(boolean value) {
      refresh = value;
      return this;
    }

    /** Makes the options. */
    public CallOptions build() {
      return new CallOptions(this);
    }
  }
}
