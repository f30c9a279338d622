package sextet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;

/** A modern server on stdio whose tools misbehave as their names say. */
final class ScriptedChild {
  static final String DISCOVERED =
      "{\"supportedVersions\":[\"" + Constants.MODERN_VERSION + "\"],\"capabilities\":{}}";

  static Command command() {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return Command.of(
        java, "-cp", System.getProperty("java.class.path"), ScriptedChild.class.getName());
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      Json request = Json.parse(line);
      Json name = request.get("params").get("name");
      if (request.get("id") == null) {
        System.err.println(request.get("method").asString());
      } else if (name == null) {
        answer(request, DISCOVERED);
      } else {
        runTool(name.asString(), request);
      }
    }
  }

  private static void runTool(String name, Json request) throws InterruptedException {
    switch (name) {
      case "hold" -> System.err.println("holding");
      case "deep" -> answer(request, "{\"x\":" + "[".repeat(100_000) + "]".repeat(100_000) + "}");
      case "progress" -> {
        var report = new Progress(request.get("id"), 1);
        System.out.println(Envelope.notification(Notifications.PROGRESS, report));
      }
      case "stopReading" -> {
        answer(request, "{}");
        Thread.sleep(60_000);
      }
      default -> answer(request, "{}");
    }
  }

  private static void answer(Json request, String result) {
    System.out.println("{\"result\":" + result + ",\"id\":" + request.get("id") + "}");
  }
}
