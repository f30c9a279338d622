package sextet;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;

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

  void connect(InetAddress address, Url url, Tls tls) throws IOException {
    Socket socket = channel.socket();
    socket.setTcpNoDelay(true);
    channel.connect(new InetSocketAddress(address, url.port()));
    http.bind(url.encrypted() ? tls.secure(socket, url) : socket);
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
