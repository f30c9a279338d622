package sextet;

import java.time.Duration;
import sextet.Choices.RetryLoss;

/** A request that ended without a response. The retry table decides what the caller sees. */
final class Lost extends RuntimeException {
  private static final long serialVersionUID = 1;

  final RetryLoss loss;
  final McpException error;

  /** The wait that the server asked for, or null. */
  final Duration retryAfter;

  Lost(RetryLoss loss, McpException error) {
    this(loss, error, null);
  }

  Lost(RetryLoss loss, McpException error, Duration retryAfter) {
    super(null, error, false, false);
    this.loss = loss;
    this.error = error;
    this.retryAfter = retryAfter;
  }

  /** The error inside a failure, which is either a Lost or an McpException. */
  static McpException errorOf(RuntimeException failure) {
    return failure instanceof Lost lost ? lost.error : (McpException) failure;
  }
}
