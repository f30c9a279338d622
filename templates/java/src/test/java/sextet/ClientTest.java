package sextet;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.net.http.HttpClient;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ClientTest {
  private static final String ASKS =
      """
      {"resultType": "input_required", "inputRequests": {"a": {"method": "elicitation/create",
       "params": {"mode": "url", "message": "Go", "url": "https://example.com"}}}}\
      """;

  @Test
  void closingDoesNotWaitForHandlerThatIgnoresItsInterrupt() {
    var asked = new Semaphore(0);
    var released = new Semaphore(0);
    Client mcp =
        Client.builder()
            .closeTimeout(Duration.ofMinutes(10))
            .urlElicitation(
                page -> {
                  asked.release();
                  released.acquireUninterruptibly();
                  return new ElicitResult(ElicitAction.DECLINE);
                })
            .connect(answering("result", ASKS));
    var call = mcp.async().getPrompt("a");
    asked.acquireUninterruptibly();
    mcp.close();
    Throwable cause = assertThrows(CompletionException.class, call::join).getCause();
    assertEquals(ErrorKind.CLOSED, ((McpException) cause).kind());
    released.release();
  }

  @Test
  void credentialIsTakenOutOfErrorEvenIfEscaped() {
    String error =
        """
        {"code": 1, "message": "bad abc/defg", "data": {"token": "abc\\/defg"}}\
        """;
    var builder = Client.builder().headers(Map.of("Authorization", "Bearer abc/defg"));
    try (Client mcp = builder.connect(answering("error", error))) {
      McpException refusal = assertThrows(McpException.class, () -> mcp.request("a/b", Map.of()));
      assertTrue(refusal.getMessage().endsWith("bad " + Constants.REDACTED));
      assertEquals(Constants.REDACTED, refusal.data().orElseThrow().get("token").asString());
    }
  }

  @Test
  void ownClientThatFollowsRedirectsIsRefused() {
    HttpClient following =
        HttpClient.newBuilder().followRedirects(HttpClient.Redirect.NORMAL).build();
    assertEquals(
        ErrorKind.CONFIG,
        assertThrows(McpException.class, () -> OwnClient.checked(following)).kind());
  }

  /** A modern server that gives one answer to everything after the probe. */
  private static Transport answering(String key, String value) {
    return sink ->
        message -> {
          Json request = Json.parse(message);
          boolean isProbe = request.get("method").asString().equals(Operations.DISCOVER.method());
          Json body = Json.parse(isProbe ? ScriptedChild.DISCOVERED : value);
          sink.message(
              Json.of(Map.of("id", request.get("id"), isProbe ? "result" : key, body)).toString());
        };
  }
}
