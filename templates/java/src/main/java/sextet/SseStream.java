package sextet;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import sextet.Choices.RetryLoss;

/** The one stream of an HTTP+SSE server, whose first event says where to post. */
final class SseStream implements Reply.Sink {
  private final Exchange exchange;
  private final Wire.Receiver receiver;
  private final CompletableFuture<Url> postUrl = new CompletableFuture<>();
  private boolean ended;

  SseStream(Exchange exchange, Wire.Receiver receiver) {
    this.exchange = exchange;
    this.receiver = receiver;
  }

  void awaitEndpoint(Context context) {
    long limit = Clock.after(context.settings.httpProbeTimeout);
    try {
      if (context.await(Call.plain(exchange.method), postUrl, limit) == null) {
        throw Messages.noResponse(exchange.url().toString());
      }
    } catch (McpException e) {
      postUrl.completeExceptionally(e);
      exchange.drop();
      throw e;
    }
  }

  Url postUrl() {
    return postUrl.join();
  }

  synchronized boolean hasEnded() {
    return ended;
  }

  @Override
  public void receive(List<Envelope> messages) {
    receiver.receive(messages, null);
  }

  @Override
  public void onEndpoint(String address) {
    Url target = exchange.url().resolve(address);
    if (target != null && target.origin().equals(exchange.url().origin())) {
      postUrl.complete(target);
    } else {
      postUrl.completeExceptionally(exchange.foreign(address));
    }
  }

  synchronized void onEnd(RuntimeException failure) {
    ended = true;
    postUrl.completeExceptionally(Lost.errorOf(failure));
    if (!postUrl.isCompletedExceptionally()) {
      receiver.disconnect(
          failure instanceof Lost lost ? new Lost(RetryLoss.BROKEN, lost.error) : failure);
    }
  }
}
