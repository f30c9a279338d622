package bench;

import java.net.URI;
import java.util.Map;
import sextet.Client;
import sextet.Command;
import sextet.TextContent;

final class Ours {
  public static void main(String[] words) {
    Job job = Job.of(words);
    try (Client client = connect(job)) {
      job.measure(
          text ->
              ((TextContent) client.callTool("echo", Map.of("text", text)).content().get(0))
                  .text());
    }
  }

  private static Client connect(Job job) {
    if (job.isHttp()) {
      return Client.connect(URI.create(job.target()));
    }
    return Client.connect(Command.of(job.target(), job.args().toArray(String[]::new)));
  }
}
