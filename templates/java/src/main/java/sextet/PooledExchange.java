package sextet;

import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.util.Map;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.impl.DefaultConnectionReuseStrategy;
import org.apache.hc.core5.http.io.HttpClientConnection;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.message.MessageSupport;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.util.Timeout;

/** An exchange on one of the SDK's own connections. */
final class PooledExchange extends Exchange {
  private final Pool pool;

  /** Whether it goes to a proxy, which needs the whole URL. */
  private final boolean forwarded;

  private InputStream content;
  private boolean reusable;

  /** Null once the reply has been read to its end. */
  private HttpConnection connection;

  PooledExchange(
      Pool pool,
      boolean forwarded,
      Context context,
      Url url,
      String method,
      Map<String, String> headers,
      Json body) {
    super(context, url, method, headers, body);
    this.pool = pool;
    this.forwarded = forwarded;
  }

  @Override
  void send() {
    try {
      HttpConnection leased = pool.lease(this::onBlock);
      connection = leased;
      onBlock(() -> pool.discard(leased));
    } catch (IOException e) {
      throw unsent(e);
    }
    try {
      ClassicHttpRequest request = newRequest();
      HttpClientConnection http = connection.http;
      http.sendRequestHeader(request);
      http.sendRequestEntity(request);
      http.flush();
      ClassicHttpResponse response;
      do {
        response = http.receiveResponseHeader();
        head = response;
      } while (status() < HttpStatus.SC_OK);
      if (MessageSupport.canResponseHaveBody(method, response)) {
        http.receiveResponseEntity(response);
      }
      reusable =
          DefaultConnectionReuseStrategy.INSTANCE.keepAlive(
              request, response, HttpCoreContext.create());
      content =
          response.getEntity() == null
              ? InputStream.nullInputStream()
              : response.getEntity().getContent();
    } catch (IOException | HttpException e) {
      throw broken(e);
    }
  }

  private ClassicHttpRequest newRequest() {
    String target = forwarded ? url().origin() + url().target() : url().target();
    ClassicHttpRequest request = new BasicClassicHttpRequest(method, null, null, target);
    if (!sent.containsKey("host")) {
      request.addHeader("host", url().authority());
    }
    sent.forEach(request::addHeader);
    if (body != null) {
      request.addHeader("content-length", body.to - body.from);
      request.setEntity(new ByteArrayEntity(body.bytes, body.from, body.to - body.from, null));
    }
    return request;
  }

  @Override
  boolean readChunk(Bytes.Feed feed) throws IOException {
    if (connection == null) {
      return false;
    }
    int length = content.read(connection.chunk);
    if (length >= 0 && feed.feed(connection.chunk, length)) {
      return true;
    }
    letGo(length < 0 && reusable);
    return false;
  }

  @Override
  boolean endsAtOnce(Bytes.Feed feed) {
    if (connection == null) {
      return true;
    }
    connection.http.setSocketTimeout(Timeout.ONE_MILLISECOND);
    try {
      // The first read may bring a last piece, and the second then finds the end.
      if (readChunk(feed)) {
        readChunk(feed);
      }
    } catch (SocketTimeoutException e) {
      // The server is keeping the stream open.
    } catch (IOException e) {
      letGo(false);
    }
    if (connection != null) {
      connection.http.setSocketTimeout(Timeout.DISABLED);
    }
    return connection == null;
  }

  @Override
  synchronized void letGo(boolean reuse) {
    if (connection == null) {
      return;
    }
    if (reuse && !isDropped()) {
      connection.http.setSocketTimeout(Timeout.DISABLED);
      pool.giveBack(connection);
    } else {
      pool.discard(connection);
    }
    connection = null;
    onBlock(() -> {});
  }
}
