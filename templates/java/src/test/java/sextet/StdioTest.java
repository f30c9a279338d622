package sextet;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StdioTest {
  private final BlockingQueue<String> stderr = new LinkedBlockingQueue<>();
  private final ClientBuilder builder =
      Client.builder().era(EraChoice.MODERN).onStderr(stderr::add);

  @AfterEach
  void nothingOutlivesClose() throws InterruptedException {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().equals(Constants.SDK_INFO.name())) {
        thread.join();
      }
    }
    assertEquals(List.of(), ProcessHandle.current().children().toList());
  }

  @Test
  void cancellingFutureCancelsItsCall() throws Exception {
    try (Client mcp = builder.connect(ScriptedChild.command())) {
      var held = mcp.async().callTool("hold");
      assertEquals("holding", stderr.take());
      held.cancel(false);
      assertEquals(Notifications.CANCELLED, stderr.take());
      assertEquals(List.of(), mcp.async().callTool("plain").get().content());
    }
  }

  @Test
  void childThatDoesNotReadBlocksNeitherTimeoutNorClose() {
    try (Client mcp = builder.connect(ScriptedChild.command())) {
      mcp.callTool("stopReading");
      var arguments = Map.of("pad", "x".repeat(1_000_000));
      var hasty = CallOptions.builder().timeout(Duration.ofMillis(100)).build();
      assertEquals(ErrorKind.TIMEOUT, kindOf(() -> mcp.callTool("large", arguments, hasty)));
      assertEquals(ErrorKind.TIMEOUT, kindOf(() -> mcp.callTool("small", hasty)));
    }
  }

  @Test
  void progressCallbackMayCallTheClientAndFailsItsCallByThrowing() throws InterruptedException {
    try (Client mcp = builder.connect(ScriptedChild.command())) {
      var thrown = new IllegalStateException();
      var options =
          CallOptions.builder()
              .onProgress(
                  report -> {
                    mcp.callTool("plain");
                    throw thrown;
                  })
              .build();
      assertSame(
          thrown, assertThrows(RuntimeException.class, () -> mcp.callTool("progress", options)));
      assertEquals(Notifications.CANCELLED, stderr.take());
    }
  }

  @Test
  void callbackMayCloseItsClient() {
    CompletableFuture<Client> client = new CompletableFuture<>();
    builder.closeTimeout(Duration.ofMinutes(10)).onStderr(line -> client.join().close());
    client.complete(builder.connect(ScriptedChild.command()));
    assertEquals(ErrorKind.CLOSED, kindOf(() -> client.join().callTool("hold")));
  }

  @Test
  void badJsonInEitherDirectionFailsOnlyItsCall() {
    try (Client mcp = builder.connect(ScriptedChild.command())) {
      assertEquals(ErrorKind.INVALID_RESPONSE, kindOf(() -> mcp.callTool("deep")));
      assertEquals(
          ErrorKind.CONFIG, kindOf(() -> mcp.callTool("plain", Map.of("a", new Object()))));
      assertEquals(List.of(), mcp.callTool("plain").content());
    }
  }

  private static ErrorKind kindOf(Runnable call) {
    return assertThrows(McpException.class, call::run).kind();
  }
}
