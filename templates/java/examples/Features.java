import java.net.URI;
import java.net.http.HttpClient;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import sextet.CallOptions;
import sextet.CallToolResult;
import sextet.Client;
import sextet.ElicitAction;
import sextet.ElicitResult;
import sextet.Json;
import sextet.McpException;
import sextet.Root;
import sextet.TextContent;
import sextet.TextResourceContents;
import sextet.Transport;

/** Takes a server's URL, such as http://127.0.0.1:3000/mcp. */
class Features {
  public static void main(String[] args) {
    inputAndTasks(args[0]);
    subscriptions(args[0].replaceFirst("http", "ws"));
    httpSettings(args[0]);
    ownTransport();
  }

  /** The same handlers answer in both eras, also from inside a task. */
  static void inputAndTasks(String url) {
    var ada = ElicitResult.builder(ElicitAction.ACCEPT).content(Map.of("name", Json.of("Ada")));
    var builder =
        Client.builder()
            .roots(List.of(new Root("file:///project")))
            .elicitation(form -> ada.build())
            .urlElicitation(page -> new ElicitResult(ElicitAction.DECLINE));
    String taskId;
    try (var mcp = builder.connect(url)) {
      System.out.println("form: " + text(mcp.callTool("welcome")));
      System.out.println("page: " + text(mcp.callTool("visit")));
      Json roots = mcp.callTool("roots").structuredContent().get("roots");
      System.out.println("root: " + roots.elements().get(0).get("uri").asString());

      // callTool waits for a task. With startTool you keep its id, and any client can wait.
      System.out.println("task: " + text(mcp.callTool("reindex", Map.of("questions", 1))));
      taskId = mcp.startTool("reindex").task().taskId();
    }
    try (var later = Client.connect(URI.create(url))) {
      System.out.println("picked up: " + text(later.waitForTask(taskId)));
    }
  }

  /** These run over WebSocket here. */
  static void subscriptions(String url) {
    var updated = new CompletableFuture<String>();
    var builder = Client.builder().onResourceUpdated(change -> updated.complete(change.uri()));
    try (var mcp = builder.connect(url)) {
      mcp.subscribe("memo:///welcome");
      mcp.callTool("touch", Map.of("what", "memo:///welcome"));
      System.out.println("updated: " + updated.join());
    }
  }

  /** Without a client of your own, proxy, caFile and certFile go here too. */
  static void httpSettings(String url) {
    var builder =
        Client.builder()
            .httpClient(HttpClient.newHttpClient())
            .headers(Map.of("x-team", "red"))
            .readCache(true);
    try (var mcp = builder.connect(url)) {
      var options = CallOptions.builder().refresh(true).headers(Map.of("x-trace", "1")).build();
      var memo = mcp.readResource("memo:///welcome", options).contents().get(0);
      System.out.println("read: " + ((TextResourceContents) memo).text());
      mcp.request("example/unknown", Map.of("n", 1));
    } catch (McpException e) {
      System.out.println("refused: " + e.kind().value() + " " + e.code().orElseThrow(() -> e));
    }
  }

  /** This one is a server that can only describe itself. */
  static void ownTransport() {
    var result = Map.of("supportedVersions", List.of("2026-07-28"), "capabilities", Map.of());
    Transport inMemory =
        sink ->
            message -> {
              Json id = Json.parse(message).get("id");
              sink.message(
                  Json.of(Map.of("jsonrpc", "2.0", "id", id, "result", result)).toString());
            };
    try (var mcp = Client.connect(inMemory)) {
      System.out.println("own transport: " + mcp.getEra());
    }
  }

  static String text(CallToolResult result) {
    return ((TextContent) result.content().get(0)).text();
  }
}
