package bench;

import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.modern.McpSchema.Implementation;
import io.modelcontextprotocol.modern.McpSchema.TextContent;
import io.modelcontextprotocol.modern.client.McpClient;
import io.modelcontextprotocol.modern.client.McpSyncClient;
import io.modelcontextprotocol.modern.client.transport.HttpClientMcpTransport;
import io.modelcontextprotocol.modern.client.transport.McpClientTransport;
import io.modelcontextprotocol.modern.client.transport.StdioMcpClientTransport;
import java.net.http.HttpClient;
import java.util.Map;

final class OfficialModern {
  public static void main(String[] words) {
    Job job = Job.of(words);
    if (job.isHttp()) {
      // Running on the selector's thread saves the JDK's client its hand-offs.
      var http =
          HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).executor(Runnable::run);
      measure(job, HttpClientMcpTransport.builder(job.target()).clientBuilder(http).build());
      return;
    }
    var server = ServerParameters.builder(job.target()).args(job.args()).build();
    try (var transport = StdioMcpClientTransport.builder(server).start()) {
      measure(job, transport);
    }
  }

  private static void measure(Job job, McpClientTransport transport) {
    McpSyncClient client =
        McpClient.sync(transport).clientInfo(Implementation.builder("bench", "1").build()).build();
    job.measure(
        text -> {
          var result = client.tool("echo").arguments(Map.of("text", text)).call();
          return ((TextContent) result.content().get(0)).text();
        });
  }
}
