package sextet;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import sextet.Choices.ResumeAction;
import sextet.Choices.RetryLoss;
import sextet.Wire.ReplyStream;

/** The reply to one request, which on a legacy connection may span several HTTP exchanges. */
final class RequestStream implements Reply.Sink {
  /** A wait that ends when its request does. */
  private record Pause(CountDownLatch ended) implements ReplyStream {
    @Override
    public void drop() {
      ended.countDown();
    }

    @Override
    public void release() {
      ended.countDown();
    }
  }

  final EventPosition position = new EventPosition();

  private final Waiter waiter;
  private final Wire.Receiver receiver;
  private final Settings settings;
  private String resumedFrom;
  private int attempts;

  RequestStream(Waiter waiter, Wire.Receiver receiver, Settings settings) {
    this.waiter = waiter;
    this.receiver = receiver;
    this.settings = settings;
  }

  @Override
  public void receive(List<Envelope> messages) {
    receiver.receive(messages, waiter);
  }

  @Override
  public void receiveRefusal(List<Envelope> errors) {
    // The refusal of a GET says nothing about the request.
    if (!isResumed()) {
      receive(errors);
    }
  }

  @Override
  public boolean isWaiting() {
    return !waiter.isDone();
  }

  boolean isResumed() {
    return resumedFrom != null;
  }

  /** Returns true when it is time to resume the stream. Otherwise the request is over. */
  boolean prepareResume(RuntimeException failure) {
    if (isOver()) {
      return false;
    }
    McpException error = Lost.errorOf(failure);
    boolean isLoss = failure instanceof Lost;
    String id = position.lastEventId;
    attempts = id.equals(resumedFrom) ? attempts + 1 : 0;
    boolean attemptsLeft = isLoss && attempts < settings.maxAttempts;
    if (Decisions.decideResume(waiter.attempt.link().modern, !id.isEmpty(), attemptsLeft)
        == ResumeAction.LOSE) {
      // Once a stream has begun the request may have run, whatever became of the attempts to resume
      // it.
      boolean mayHaveRun = isResumed() && error.kind() != ErrorKind.LIMIT;
      waiter.fail(mayHaveRun ? new Lost(RetryLoss.BROKEN, error) : failure);
      return false;
    }
    resumedFrom = id;
    Pause pause = new Pause(new CountDownLatch(1));
    if (waiter.attach(pause)) {
      Clock.await(
          pause.ended(),
          Clock.after(Objects.requireNonNullElse(position.retry, settings.retryDelay)));
    }
    return !isOver();
  }

  /** An interrupt closes the channel. That is no loss, and the waiter reports it as cancelled. */
  private boolean isOver() {
    return waiter.isDone() || Thread.currentThread().isInterrupted();
  }
}
