package sextet;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;

/** One message in each text frame, on the JDK's WebSocket. */
final class WebSocketTransport implements Transport {
  private final Url url;
  private final Settings settings;
  private final Map<String, String> headers;
  private final HttpClient client;

  WebSocketTransport(Url url, Context context) {
    this.url = url;
    this.settings = context.settings;
    this.headers = Headers.of(settings, url);
    this.client =
        settings.httpClient == null ? newClient(context) : OwnClient.checked(settings.httpClient);
  }

  @Override
  public Channel open(Sink sink) throws InterruptedException {
    WebSocket.Builder builder =
        client
            .newWebSocketBuilder()
            .subprotocols(Constants.WEB_SOCKET_PROTOCOL)
            .connectTimeout(settings.timeout);
    headers.forEach(builder::header);
    CompletableFuture<WebSocket> opening = builder.buildAsync(url.toUri(), new Frames(sink));
    try {
      return new Open(opening.get());
    } catch (InterruptedException e) {
      opening.thenAccept(WebSocket::abort);
      throw e;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof WebSocketHandshakeException refusal
          && refusal.getCause() != null) {
        throw unreachable(refusal.getCause());
      }
      throw unreachable(e.getCause());
    }
  }

  private McpException unreachable(Throwable cause) {
    return Messages.unreachable(
        url.toString(), Headers.redact(McpException.causeOf(cause), headers));
  }

  private HttpClient newClient(Context context) {
    HttpClient.Builder builder =
        HttpClient.newBuilder().executor(context.workers::start).proxy(HttpClient.Builder.NO_PROXY);
    SSLContext tls = new Tls(settings).custom;
    if (tls != null) {
      builder.sslContext(tls);
    }
    HttpProxy proxy = HttpProxy.choose(url, settings.proxy, System::getenv);
    if (proxy == null) {
      return builder.build();
    }
    if (proxy.url().encrypted() || !proxy.headers().isEmpty()) {
      throw Messages.notAvailable(
          "WebSocket", "the JDK takes only an http proxy without a password");
    }
    return builder
        .proxy(
            ProxySelector.of(
                InetSocketAddress.createUnresolved(proxy.url().host(), proxy.url().port())))
        .build();
  }

  private final class Open implements Channel {
    private final WebSocket socket;

    Open(WebSocket socket) {
      this.socket = socket;
    }

    @Override
    public void send(String message) throws IOException, InterruptedException {
      try {
        socket.sendText(message, true).get();
      } catch (ExecutionException e) {
        throw new IOException(McpException.causeOf(e.getCause()), e.getCause());
      }
    }

    @Override
    public void close() throws InterruptedException {
      try {
        socket
            .sendClose(WebSocket.NORMAL_CLOSURE, "")
            .get(Constants.STREAM_DRAIN.toMillis(), TimeUnit.MILLISECONDS);
      } catch (ExecutionException | TimeoutException e) {
        // The server finds out when the socket closes.
      } finally {
        socket.abort();
      }
    }
  }

  private final class Frames implements WebSocket.Listener {
    private final Sink sink;
    private StringBuilder pending = new StringBuilder();

    Frames(Sink sink) {
      this.sink = sink;
    }

    @Override
    public void onOpen(WebSocket socket) {
      socket.request(Long.MAX_VALUE);
    }

    @Override
    public CompletionStage<?> onText(WebSocket socket, CharSequence part, boolean last) {
      pending.append(part);
      // The sink refuses a part that is past the limit already, and ends the channel.
      if (last || pending.length() > settings.maxMessageBytes) {
        sink.message(pending.toString());
        pending = new StringBuilder();
      }
      return null;
    }

    @Override
    public CompletionStage<?> onClose(WebSocket socket, int status, String reason) {
      sink.closed(
          reason.isEmpty() ? Messages.webSocketStatus(status) : Headers.redact(reason, headers));
      return null;
    }

    @Override
    public void onError(WebSocket socket, Throwable error) {
      sink.closed(McpException.causeOf(error));
    }
  }
}
