package sextet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class VectorsTest {
  @TestFactory
  Stream<DynamicTest> lines() throws IOException {
    return each(
        "lines",
        vector -> checkFraming(vector, (limit, sink) -> new LineParser(limit, sink)::feed));
  }

  @TestFactory
  Stream<DynamicTest> events() throws IOException {
    return each(
        "events",
        vector -> checkFraming(vector, (limit, sink) -> new EventParser(limit, sink)::feed));
  }

  @TestFactory
  Stream<DynamicTest> headerValues() throws IOException {
    return each(
        "headerValues",
        vector ->
            assertEquals(vector.get("output").asString(), Headers.encodeValue(input(vector))));
  }

  @TestFactory
  Stream<DynamicTest> credentialUrls() throws IOException {
    return each(
        "credentialUrls",
        vector -> {
          Url url = Url.parse(input(vector));
          assertEquals(vector.get("output").asBoolean(), Headers.mayCarryCredentials(url, false));
          assertTrue(Headers.mayCarryCredentials(url, true));
        });
  }

  @TestFactory
  Stream<DynamicTest> eventPositions() throws IOException {
    return each(
        "eventPositions",
        vector -> {
          for (List<byte[]> chunks : chunkings(input(vector).getBytes(UTF_8))) {
            var position = new EventPosition();
            var parser = new EventParser(1000, (bytes, from, to) -> {}, address -> {}, position);
            chunks.forEach(chunk -> parser.feed(chunk, chunk.length));
            long retry = position.retry == null ? -1 : position.retry.toMillis();
            assertEquals(
                vector.get("output").toJava(), Map.of("id", position.lastEventId, "retry", retry));
          }
        });
  }

  @TestFactory
  Stream<DynamicTest> paramHeaders() throws IOException {
    return each(
        "paramHeaders",
        vector -> {
          Json schema = Json.parse(input(vector));
          if (vector.get("output").isNull()) {
            assertThrows(IllegalArgumentException.class, () -> ParamHeaders.find(schema));
          } else {
            assertEquals(vector.get("output").toJava(), Map.copyOf(ParamHeaders.find(schema)));
          }
        });
  }

  private static Stream<DynamicTest> each(String kind, Consumer<Json> check) throws IOException {
    try (var file = VectorsTest.class.getResourceAsStream("/vectors.json")) {
      List<Json> vectors = Json.parse(new String(file.readAllBytes(), UTF_8)).get(kind).elements();
      return vectors.stream()
          .map(vector -> dynamicTest(vector.get("name").asString(), () -> check.accept(vector)));
    }
  }

  private static String input(Json vector) {
    return vector.get("input").asString();
  }

  private static void checkFraming(
      Json vector, BiFunction<Long, Bytes.Sink, Bytes.Feed> newParser) {
    long limit = vector.get("limit") == null ? Long.MAX_VALUE : vector.get("limit").asLong();
    boolean tooLarge = vector.get("tooLarge") != null && vector.get("tooLarge").asBoolean();
    for (List<byte[]> chunks : chunkings(input(vector).getBytes(UTF_8))) {
      List<String> seen = new ArrayList<>();
      Bytes.Feed parser =
          newParser.apply(
              limit, (bytes, from, to) -> seen.add(new String(bytes, from, to - from, UTF_8)));
      boolean fits = chunks.stream().allMatch(chunk -> parser.feed(chunk, chunk.length));
      assertEquals(vector.get("output").toJava(), seen);
      assertEquals(tooLarge, !fits);
    }
  }

  private static List<List<byte[]>> chunkings(byte[] bytes) {
    List<List<byte[]>> all = new ArrayList<>();
    for (int cut = 0; cut <= bytes.length; cut++) {
      all.add(List.of(Arrays.copyOf(bytes, cut), Arrays.copyOfRange(bytes, cut, bytes.length)));
    }
    all.add(IntStream.range(0, bytes.length).mapToObj(at -> new byte[] {bytes[at]}).toList());
    return all;
  }
}
