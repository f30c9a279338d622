package sextet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.dialect.Dialect;
import com.networknt.schema.dialect.Dialects;
import com.networknt.schema.keyword.AnnotationKeyword;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/**
 * A compiled JSON Schema. Only this class names the library, so that is loaded with the first
 * schema.
 */
final class SchemaValidator {
  static {
    // The library logs through SLF4J, which would complain on stderr in a program that has no
    // provider.
    System.getProperties().putIfAbsent("slf4j.internal.verbosity", "ERROR");
  }

  private static final ObjectMapper MAPPER = new ObjectMapper(Input.FACTORY.copy());

  /** The first is the default, and any other is refused. */
  private static final List<Dialect> DIALECTS =
      List.of(quiet(Dialects.getDraft202012()), quiet(Dialects.getDraft7()));

  private static final SchemaRegistryConfig CONFIG =
      SchemaRegistryConfig.builder().formatAssertionsEnabled(false).locale(Locale.ROOT).build();

  private final Schema schema;

  /** Throws if the schema cannot be used. */
  SchemaValidator(Json text) {
    // Each has its own registry, so that one tool's $id means nothing to another.
    SchemaRegistry registry =
        SchemaRegistry.withDialects(
            DIALECTS,
            builder ->
                builder
                    .schemaRegistryConfig(CONFIG)
                    .schemaLoader(loader -> loader.allow(address -> false)));
    schema = registry.getSchema(tree(text));
    schema.initializeValidators();
  }

  /** Says what is wrong with a value, or returns null. */
  String problemWith(Json value) {
    var errors = schema.validate(tree(value));
    if (errors.isEmpty()) {
      return null;
    }
    return "result" + errors.get(0).getInstanceLocation() + " " + errors.get(0).getMessage();
  }

  /** By default the library logs each keyword that it does not know. */
  private static Dialect quiet(Dialect dialect) {
    return Dialect.builder(dialect)
        .unknownKeywordFactory((keyword, context) -> new AnnotationKeyword(keyword))
        .build();
  }

  private static JsonNode tree(Json json) {
    try {
      return MAPPER.readTree(json.bytes, json.from, json.to - json.from);
    } catch (IOException e) {
      throw Input.invalid(e);
    }
  }
}
