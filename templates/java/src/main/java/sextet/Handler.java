package sextet;

/**
 * Answers a server's request for input. It runs on a thread of the client's, and may block or call
 * the client. That thread is interrupted when the answer is no longer wanted.
 *
 * @param <P> The request's params.
 * @param <R> The answer.
 */
@FunctionalInterface
public interface Handler<P, R> {
  /** Returns the answer. Throwing fails only this request, and the server is not told why. */
  R answer(P params) throws Exception;
}
