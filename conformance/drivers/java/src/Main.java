package driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import sextet.CallOptions;
import sextet.Client;
import sextet.ClientBuilder;
import sextet.Command;
import sextet.Json;
import sextet.LoggingLevel;
import sextet.McpException;
import sextet.ResourceSubscriptions;
import sextet.Root;
import sextet.Transport;
import sextet.UriTemplates;

/** The Java driver. docs/conformance.md describes what it reads and writes. */
final class Main {
  private final Map<Json, Client> clients = new ConcurrentHashMap<>();
  private final Map<Json, Thread> running = new ConcurrentHashMap<>();
  private final Map<Json, Transport.Sink> tunnels = new ConcurrentHashMap<>();
  private final Map<Long, CompletableFuture<Map<String, Json>>> questions =
      new ConcurrentHashMap<>();
  private final AtomicLong lastAsk = new AtomicLong();

  public static void main(String[] args) throws IOException {
    new Main().run();
  }

  private void run() throws IOException {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      Map<String, Json> order = Json.parse(line).members();
      if (List.of("deliver", "hangUp").contains(order.get("op").asString())) {
        // A tunnel keeps its order.
        handle(order);
        continue;
      }
      Thread thread = new Thread(() -> handle(order));
      running.put(order.get("id"), thread);
      thread.start();
    }
    running.values().forEach(Thread::interrupt);
    clients.values().forEach(Client::close);
  }

  private void handle(Map<String, Json> order) {
    Json id = order.get("id");
    try {
      report(Map.of("id", id, "result", Json.of(perform(order))));
    } catch (RuntimeException e) {
      report(Map.of("id", id, "error", describe(e)));
    } finally {
      running.remove(id);
    }
  }

  private Object perform(Map<String, Json> order) {
    String op = order.get("op").asString();
    switch (op) {
      case "connect" -> clients.put(order.get("client"), connect(order));
      case "close" -> clients.get(order.get("client")).close();
      case "cancel" -> {
        Thread target = running.get(order.get("target"));
        if (target != null) {
          target.interrupt();
        }
      }
      case "answer" -> questions.remove(order.get("ask").asLong()).complete(order);
      case "deliver", "hangUp" -> {
        Transport.Sink sink = tunnels.get(order.get("client"));
        if (sink != null && op.equals("deliver")) {
          sink.message(order.get("text").asString());
        } else if (sink != null) {
          sink.closed("the runner hung up");
        }
      }
      case "call" -> {
        return call(order);
      }
      case "roundTrip" -> {
        return Dispatch.roundTrip(order.get("type").asString(), order.get("value"));
      }
      case "expandTemplate" -> {
        return UriTemplates.expand(
            order.get("template").asString(), Dispatch.map(order.get("variables"), Json::toJava));
      }
      default -> throw new IllegalArgumentException("unknown op " + op);
    }
    return null;
  }

  private Client connect(Map<String, Json> order) {
    ClientBuilder builder = Client.builder();
    Json client = order.get("client");
    order
        .get("options")
        .members()
        .forEach(
            (name, value) -> {
              if (name.equals("resourceSubscriptions")) {
                builder.resourceSubscriptions(policy(value));
              } else {
                Dispatch.setOption(builder, name, value);
              }
            });
    for (String event : Dispatch.array(order.get("handlers"), Json::asString)) {
      Dispatch.setHandler(builder, event, value -> ask(client, event, value));
    }
    for (String event : Dispatch.array(order.get("callbacks"), Json::asString)) {
      Dispatch.setCallback(
          builder,
          event,
          value -> report(Map.of("event", event, "client", client, "value", value)));
    }
    Map<String, Json> endpoint = order.get("endpoint").members();
    if (endpoint.containsKey("ownClient")) {
      builder.httpClient(new MarkedClient());
    }
    if (endpoint.containsKey("tunnel")) {
      return builder.connect(sink -> openTunnel(client, sink));
    }
    return endpoint.containsKey("url")
        ? builder.connect(endpoint.get("url").asString())
        : builder.connect(command(endpoint));
  }

  private static ResourceSubscriptions policy(Json value) {
    Object given = value.toJava();
    if (given instanceof List) {
      return ResourceSubscriptions.of(Dispatch.array(value, Json::asString));
    }
    if (given instanceof Map) {
      String prefix = value.get("prefix").asString();
      return ResourceSubscriptions.matching(resource -> resource.uri().startsWith(prefix));
    }
    return given.equals("all") ? ResourceSubscriptions.ALL : ResourceSubscriptions.NONE;
  }

  private Json ask(Json client, String event, Object value)
      throws InterruptedException, ExecutionException {
    long ask = lastAsk.incrementAndGet();
    CompletableFuture<Map<String, Json>> question = new CompletableFuture<>();
    questions.put(ask, question);
    report(Map.of("event", event, "client", client, "value", value, "ask", ask));
    try {
      Map<String, Json> answer = question.get();
      if (answer.containsKey("failure")) {
        throw new IllegalStateException(answer.get("failure").asString());
      }
      return answer.get("result");
    } catch (InterruptedException e) {
      report(Map.of("event", "onAbandoned", "client", client, "value", event));
      throw e;
    }
  }

  private Transport.Channel openTunnel(Json client, Transport.Sink sink) {
    tunnels.put(client, sink);
    report(Map.of("event", "tunnelOpen", "client", client));
    return new Transport.Channel() {
      @Override
      public void send(String message) {
        report(Map.of("event", "tunnelSend", "client", client, "value", message));
      }

      @Override
      public void close() {
        tunnels.remove(client, sink);
      }
    };
  }

  private static Command command(Map<String, Json> endpoint) {
    Json args = endpoint.get("args");
    Json env = endpoint.get("env");
    Json inheritEnv = endpoint.get("inheritEnv");
    Json cwd = endpoint.get("cwd");
    return new Command(
        endpoint.get("command").asString(),
        args == null ? List.of() : Dispatch.array(args, Json::asString),
        env == null ? Map.of() : Dispatch.map(env, Json::asString),
        inheritEnv != null && inheritEnv.asBoolean(),
        cwd == null ? null : Path.of(cwd.asString()));
  }

  private Object call(Map<String, Json> order) {
    Client client = clients.get(order.get("client"));
    CallOptions options = callOptions(order);
    String method = order.get("method").asString();
    Json params = order.get("params");
    return switch (method) {
      case "getEra" -> client.getEra();
      case "getServer" -> client.getServer();
      case "discover" -> client.discover(options).orElse(null);
      case "inspectCatalog" -> client.inspectCatalog(options);
      case "setLogLevel" -> {
        client.setLogLevel(LoggingLevel.fromJson(params.get("level")), options);
        yield null;
      }
      case "setRoots" -> {
        client.setRoots(Dispatch.array(params.get("roots"), Root::fromJson));
        yield null;
      }
      case "subscribe" -> {
        client.subscribe(params.get("uri").asString(), options);
        yield null;
      }
      case "unsubscribe" -> {
        client.unsubscribe(params.get("uri").asString(), options);
        yield null;
      }
      case "startTool" ->
          client.startTool(
              params.get("name").asString(), Dispatch.members(params.get("arguments")), options);
      case "getTask" -> client.getTask(params.get("taskId").asString(), options);
      case "waitForTask" -> client.waitForTask(params.get("taskId").asString(), options);
      case "request" ->
          client.request(
              params.get("method").asString(), Dispatch.members(params.get("params")), options);
      default -> Dispatch.call(client, method, params, options);
    };
  }

  private static CallOptions callOptions(Map<String, Json> order) {
    CallOptions.Builder builder = CallOptions.builder();
    for (var option : order.get("options").members().entrySet()) {
      Json value = option.getValue();
      switch (option.getKey()) {
        case "timeout" -> builder.timeout(Duration.ofMillis(value.asLong()));
        case "deadline" -> builder.deadline(Duration.ofMillis(value.asLong()));
        case "refresh" -> builder.refresh(value.asBoolean());
        case "meta" -> builder.meta(value.members());
        case "headers" -> builder.headers(Dispatch.map(value, Json::asString));
        case "progress" -> {
          if (value.asBoolean()) {
            builder.onProgress(
                progress ->
                    report(
                        Map.of("event", "onProgress", "id", order.get("id"), "value", progress)));
          }
        }
        default -> throw new IllegalArgumentException("unknown option " + option.getKey());
      }
    }
    return builder.build();
  }

  private static Map<String, Object> describe(RuntimeException failure) {
    if (!(failure instanceof McpException error)) {
      return Map.of("kind", "driver", "message", failure.toString());
    }
    Map<String, Object> details =
        new HashMap<>(Map.of("kind", error.kind().value(), "message", error.getMessage()));
    error.code().ifPresent(code -> details.put("code", code));
    error.data().ifPresent(data -> details.put("data", data));
    error
        .status()
        .ifPresent(status -> details.putAll(Map.of("status", status, "headers", error.headers())));
    error.body().ifPresent(body -> details.put("body", body));
    error.taskId().ifPresent(taskId -> details.put("taskId", taskId));
    error.result().ifPresent(result -> details.put("result", result));
    return details;
  }

  private static void report(Map<String, Object> line) {
    System.out.writeBytes((Json.of(line) + "\n").getBytes(UTF_8));
  }
}
