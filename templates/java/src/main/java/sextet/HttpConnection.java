package sextet;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;

/**
 * HttpCore's HTTP/1.1 connection, over a channel. Unlike a plain socket, a channel yields to an
 * interrupt, and can tell without waiting whether the server has hung up.
 */
final class HttpConnection {
  private static final int CHUNK_BYTES = 16384;

  /** Without these, a server could fill the heap with headers. */
  private static final Http1Config CONFIG =
      Http1Config.custom().setMaxLineLength(65536).setMaxHeaderCount(256).build();

  final DefaultBHttpClientConnection http = new DefaultBHttpClientConnection(CONFIG);
  final byte[] chunk = new byte[CHUNK_BYTES];

  /** When the pool gives it up, if it stays idle. */
  long idleLimit;

  private final SocketChannel channel = SocketChannel.open();

  HttpConnection() throws IOException {}

  /** The address is the proxy's, if there is one. */
  void connect(InetAddress address, Url url, HttpProxy proxy, Tls tls) throws IOException {
    Url first = proxy == null ? url : proxy.url();
    Socket socket = channel.socket();
    socket.setTcpNoDelay(true);
    channel.connect(new InetSocketAddress(address, first.port()));
    if (first.encrypted()) {
      socket = tls.secure(socket, first);
    }
    if (proxy != null && url.encrypted()) {
      openTunnel(socket, url, proxy);
      socket = tls.secure(socket, url);
    }
    http.bind(socket);
  }

  private static void openTunnel(Socket socket, Url url, HttpProxy proxy) throws IOException {
    var request = new BasicClassicHttpRequest("CONNECT", null, null, url.hostAndPort());
    request.addHeader("host", url.hostAndPort());
    proxy.headers().forEach(request::addHeader);
    // Its buffer cannot swallow a part of the tunnel, since in TLS the client speaks first.
    var toProxy = new DefaultBHttpClientConnection(CONFIG);
    toProxy.bind(socket);
    try {
      toProxy.sendRequestHeader(request);
      toProxy.flush();
      HttpResponse reply = toProxy.receiveResponseHeader();
      if (Choices.classifyHttpStatus(reply.getCode()) != Choices.HttpStatus.OK) {
        String reason = Headers.redact(String.valueOf(reply.getReasonPhrase()), proxy.headers());
        throw new IOException(
            Messages.httpStatus(proxy.url().origin(), reply.getCode(), reason).getMessage());
      }
    } catch (HttpException e) {
      throw new IOException(McpException.causeOf(e), e);
    }
  }

  /** An idle connection has nothing to read, unless the server has closed it or is about to. */
  boolean isAlive() {
    try {
      channel.configureBlocking(false);
      int read = channel.read(ByteBuffer.wrap(chunk, 0, 1));
      channel.configureBlocking(true);
      return read == 0;
    } catch (IOException e) {
      return false;
    }
  }

  /** Any thread may call this. It never waits for the server. */
  void close() {
    try {
      channel.close();
    } catch (IOException e) {
      // The socket is gone either way.
    }
  }
}
