package sextet;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(30)
class OutputCheckTest {
  private final List<String> causes = new ArrayList<>();

  @Test
  void referenceToFileOrClassPathIsNeverRead(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("schema.json"), "{}");
    for (String target : List.of(file.toUri().toString(), "classpath:vectors.json")) {
      assertNull(check(Json.of(Map.of("$ref", target)).toString(), "1"));
    }
    assertEquals(2, causes.size());
    causes.forEach(cause -> assertTrue(cause.contains("not allowed"), cause));
  }

  @Test
  void referenceThatLeadsNowhereOrOnlyToItselfIsUnusable() {
    assertNull(
        check("{'type': 'object', 'properties': {'unused': {'$ref': '#/$defs/none'}}}", "1"));
    assertNull(check("{'$ref': '#'}", "1"));
    assertEquals(2, causes.size());
  }

  @Test
  void otherDialectIsUnusable() {
    assertNull(
        check("{'$schema': 'http://json-schema.org/draft-04/schema#', 'type': 'array'}", "1"));
    assertEquals(1, causes.size());
  }

  @Test
  void recursiveSchemaIsCheckedAtEveryDepth() {
    String tree = "{'type': 'object', 'properties': {'a': {'$ref': '#'}, 'b': {'$ref': '#'}}}";
    assertNull(check(tree, "{'a': {'b': {}}}"));
    assertTrue(check(tree, "{'a': {'b': 1}}").startsWith("result/a/b "));
    assertEquals(List.of(), causes);
  }

  @Test
  void defaultDialectIsTheNewerAndFormatsOnlyAnnotateInTheOlder() {
    assertNotNull(check("{'prefixItems': [{'type': 'string'}]}", "[1]"));
    assertNull(
        check("{'$schema': 'http://json-schema.org/draft-07/schema#', 'format': 'email'}", "'x'"));
    assertEquals(List.of(), causes);
  }

  private String check(String schema, String value) {
    return new OutputCheck(Json.parse(schema.replace('\'', '"')))
        .problemWith(Json.parse(value.replace('\'', '"')), causes::add);
  }
}
