package bench;

import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.TextContent;
import java.net.http.HttpClient;
import java.util.Map;

final class OfficialLegacy {
  public static void main(String[] words) {
    Job job = Job.of(words);
    McpSyncClient client = McpClient.sync(transport(job)).build();
    client.initialize();
    job.measure(
        text -> {
          var request = CallToolRequest.builder("echo").arguments(Map.of("text", text)).build();
          return ((TextContent) client.callTool(request).content().get(0)).text();
        });
    client.closeGracefully();
  }

  private static McpClientTransport transport(Job job) {
    if (job.isHttp()) {
      // Running on the selector's thread saves the JDK's client its hand-offs.
      return HttpClientStreamableHttpTransport.builder(job.target())
          .customizeClient(
              http -> http.version(HttpClient.Version.HTTP_1_1).executor(Runnable::run))
          .build();
    }
    var server = ServerParameters.builder(job.target()).args(job.args()).build();
    return new StdioClientTransport(server, McpJsonDefaults.getMapper());
  }
}
