import java.net.URI;
import java.util.Map;
import sextet.CallOptions;
import sextet.Client;
import sextet.TextContent;
import sextet.TextResourceContents;
import sextet.UriTemplates;

/** Takes a server's URL, such as http://127.0.0.1:3000/mcp. */
class Quickstart {
  public static void main(String[] args) {
    try (var mcp = Client.connect(URI.create(args[0]))) {
      System.out.println("era: " + mcp.getEra());
      for (var tool : mcp.tools()) {
        System.out.println("tool: " + tool.name());
      }

      var options =
          CallOptions.builder()
              .onProgress(report -> System.out.printf("progress: %.0f%n", report.progress()))
              .build();
      for (var block : mcp.callTool("count", Map.of("to", 2), options).content()) {
        if (block instanceof TextContent text) {
          System.out.println("result: " + text.text());
        }
      }

      var note = mcp.readResource(UriTemplates.expand("note:///{name}", Map.of("name", "to do")));
      if (note.contents().get(0) instanceof TextResourceContents text) {
        System.out.println("resource: " + text.text());
      }
    }
  }
}
