package sextet;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What generated readers are made of. Each method reads the value at the current token, or throws
 * an IllegalArgumentException that names the place.
 */
final class Input {
  // The message limit bounds strings and names. Jackson's nesting limit stays, as it guards the
  // stack.
  static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .build())
          .build();

  private final Json source;
  private final JsonParser parser;
  private JsonToken token;
  private String key;

  private Input(Json source, JsonParser parser) {
    this.source = source;
    this.parser = parser;
  }

  static <T> T read(Json source, Function<Input, T> reader) {
    try (JsonParser parser =
        FACTORY.createParser(source.bytes, source.from, source.to - source.from)) {
      Input in = new Input(source, parser);
      if (in.advance() == null) {
        throw Skim.broken();
      }
      T value = reader.apply(in);
      if (in.advance() != null) {
        throw Skim.broken();
      }
      return value;
    } catch (IOException e) {
      throw invalid(e);
    }
  }

  void beginObject() {
    expect(token == JsonToken.START_OBJECT, "an object");
  }

  /** Moves to the value of the next member, and returns whether there is one. */
  boolean nextMember() {
    if (advance() != JsonToken.FIELD_NAME) {
      return false;
    }
    key = text();
    advance();
    return true;
  }

  String key() {
    return key;
  }

  boolean isNull() {
    return token == JsonToken.VALUE_NULL;
  }

  String string() {
    expect(token == JsonToken.VALUE_STRING, "a string");
    return text();
  }

  boolean bool() {
    expect(token.isBoolean(), "a boolean");
    return token == JsonToken.VALUE_TRUE;
  }

  long integer() {
    expect(token.isNumeric(), "an integer");
    try {
      // Some servers write whole numbers as 12.0 or 6e4.
      return token == JsonToken.VALUE_NUMBER_INT
          ? parser.getLongValue()
          : parser.getDecimalValue().longValueExact();
    } catch (IOException | ArithmeticException e) {
      throw mismatch("an integer of 64 bits");
    }
  }

  double number() {
    expect(token.isNumeric(), "a number");
    return Double.parseDouble(text());
  }

  /** Copies the value's text, so that it does not keep the whole message alive. */
  Json json() {
    int start = tokenStart();
    skip();
    return new Json(
        Arrays.copyOfRange(source.bytes, start, Skim.valueEnd(source.bytes, start, source.to)));
  }

  Json object() {
    beginObject();
    return json();
  }

  <T> List<T> array(Supplier<T> item) {
    expect(token == JsonToken.START_ARRAY, "a list");
    List<T> items = new ArrayList<>();
    while (advance() != JsonToken.END_ARRAY) {
      items.add(item.get());
    }
    return Collections.unmodifiableList(items);
  }

  <T> Map<String, T> map(Supplier<T> item) {
    beginObject();
    Map<String, T> members = new LinkedHashMap<>();
    while (nextMember()) {
      members.put(key, item.get());
    }
    return Collections.unmodifiableMap(members);
  }

  Object any() {
    try {
      return switch (token) {
        case START_OBJECT -> map(this::any);
        case START_ARRAY -> array(this::any);
        case VALUE_STRING -> text();
        case VALUE_TRUE, VALUE_FALSE -> bool();
        case VALUE_NUMBER_FLOAT -> parser.getDecimalValue();
        case VALUE_NUMBER_INT ->
            parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                ? parser.getBigIntegerValue()
                : integer();
        default -> null;
      };
    } catch (IOException e) {
      throw invalid(e);
    }
  }

  void skip() {
    try {
      parser.skipChildren();
    } catch (IOException e) {
      throw invalid(e);
    }
  }

  /** Adds the current member to a struct's unknown ones. The map is null until there is one. */
  Map<String, Json> keep(Map<String, Json> extra) {
    Map<String, Json> members = extra == null ? new LinkedHashMap<>() : extra;
    members.put(key, json());
    return members;
  }

  static Map<String, Json> frozen(Map<String, Json> extra) {
    return extra == null ? null : Collections.unmodifiableMap(extra);
  }

  void require(Object value, String member) {
    if (value == null) {
      throw new IllegalArgumentException(place() + "/" + member + " is missing");
    }
  }

  /** Looks ahead in the current object, for a member that is not null. */
  boolean has(String... path) {
    return Json.isSet(lookAhead(path));
  }

  /** Looks ahead in the current object, for a string. Anything else gives the empty string. */
  String textAt(String... path) {
    Json member = lookAhead(path);
    return member != null && member.isString() ? Skim.text(member) : "";
  }

  private Json lookAhead(String... path) {
    return Json.at(new Json(source.bytes, tokenStart(), source.to), Arrays.asList(path));
  }

  private int tokenStart() {
    return source.from + (int) parser.currentTokenLocation().getByteOffset();
  }

  private JsonToken advance() {
    try {
      token = parser.nextToken();
      return token;
    } catch (IOException e) {
      throw invalid(e);
    }
  }

  private String text() {
    try {
      return parser.getText();
    } catch (IOException e) {
      throw invalid(e);
    }
  }

  private void expect(boolean fits, String wanted) {
    if (!fits) {
      throw mismatch(wanted);
    }
  }

  private IllegalArgumentException mismatch(String wanted) {
    String place = place();
    return new IllegalArgumentException(
        (place.isEmpty() ? "the value" : place) + " is not " + wanted);
  }

  private String place() {
    return parser.getParsingContext().pathAsPointer().toString();
  }

  static IllegalArgumentException invalid(IOException error) {
    String message =
        error instanceof JsonProcessingException json
            ? json.getOriginalMessage()
            : error.getMessage();
    return new IllegalArgumentException(message, error);
  }
}
