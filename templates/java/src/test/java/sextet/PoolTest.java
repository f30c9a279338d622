package sextet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class PoolTest {
  @Test
  void connectionThatTheServerClosedWhileIdleCostsNoCall() throws IOException {
    try (ServerSocket server = new ServerSocket(0, 0, InetAddress.getByName("127.0.0.1"))) {
      var hungUp =
          CompletableFuture.runAsync(() -> answerAndHangUp(server, ScriptedChild.DISCOVERED));
      try (Client mcp =
          Client.builder().maxAttempts(1).connect("http://127.0.0.1:" + server.getLocalPort())) {
        hungUp.join();
        CompletableFuture.runAsync(() -> answerAndHangUp(server, "{}"));
        assertEquals(List.of(), mcp.callTool("pay").content());
      }
    }
  }

  /** The reply gives no sign that the connection will close. */
  private static void answerAndHangUp(ServerSocket server, String result) {
    try (Socket socket = server.accept()) {
      var connection = new DefaultBHttpServerConnection("http", Http1Config.DEFAULT);
      connection.bind(socket);
      var request = connection.receiveRequestHeader();
      connection.receiveRequestEntity(request);
      Json id = Json.parse(EntityUtils.toString(request.getEntity())).get("id");
      String body = Envelope.response(id, Json.parse(result)).toString();
      String head =
          "HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: " + body.length();
      socket.getOutputStream().write((head + "\r\n\r\n" + body).getBytes(UTF_8));
    } catch (IOException | HttpException e) {
      throw new IllegalStateException(e);
    }
  }
}
