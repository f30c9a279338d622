package sextet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Any JSON value, kept as its text so that numbers stay exact. It is immutable, and two are equal
 * if their text is. A method that wants another kind of value throws {@link
 * IllegalArgumentException}.
 */
public final class Json implements Jsonable {
  /** The JSON value null. */
  public static final Json NULL = new Json("null".getBytes(UTF_8));

  static final Json EMPTY_OBJECT = new Json("{}".getBytes(UTF_8));

  final byte[] bytes;
  final int from;
  final int to;

  /** The range has no white space around it. It must be validated before a user gets the value. */
  Json(byte[] bytes, int from, int to) {
    this.bytes = bytes;
    this.from = from;
    this.to = to;
  }

  Json(byte[] bytes) {
    this(bytes, 0, bytes.length);
  }

  /** Checks that the text is one JSON value, and wraps it. */
  public static Json parse(String text) {
    return new Json(text.getBytes(UTF_8)).read(Input::json);
  }

  /**
   * Converts null, a string, a number, a boolean, a {@link Jsonable}, or a map, collection or array
   * of those. A map's keys must be strings.
   */
  public static Json of(Object value) {
    return value instanceof Jsonable jsonable
        ? jsonable.toJson()
        : Output.capture(out -> out.any(value));
  }

  /**
   * Converts to maps, lists, strings, booleans and null. An integer becomes a {@code Long}, or a
   * {@code BigInteger} if it needs one, and any other number a {@code BigDecimal}.
   */
  public Object toJava() {
    return read(Input::any);
  }

  /** Returns whether this is the JSON value null. */
  public boolean isNull() {
    return equals(NULL);
  }

  /** Returns the value of a string. */
  public String asString() {
    return read(Input::string);
  }

  /** Returns the value of a whole number. */
  public long asLong() {
    return read(Input::integer);
  }

  /** Returns the double that is nearest to a number. */
  public double asDouble() {
    return read(Input::number);
  }

  /** Returns the value of a boolean. */
  public boolean asBoolean() {
    return read(Input::bool);
  }

  /** Returns an object's member, or null if it has none of that name. */
  public Json get(String name) {
    Skim members = Skim.members(this);
    while (members.next()) {
      if (members.key().equals(name)) {
        return members.value();
      }
    }
    return null;
  }

  /** Returns a new map of an object's members, in order. It can be passed as a tool's arguments. */
  public Map<String, Json> members() {
    Map<String, Json> all = new LinkedHashMap<>();
    Skim members = Skim.members(this);
    while (members.next()) {
      all.put(members.key(), members.value());
    }
    return all;
  }

  /** Returns a new list of an array's elements. */
  public List<Json> elements() {
    List<Json> all = new ArrayList<>();
    Skim elements = Skim.elements(this);
    while (elements.next()) {
      all.add(elements.value());
    }
    return all;
  }

  @Override
  public Json toJson() {
    return this;
  }

  /** Returns the JSON text. */
  @Override
  public String toString() {
    return new String(bytes, from, to - from, UTF_8);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Json json
        && Arrays.equals(bytes, from, to, json.bytes, json.from, json.to);
  }

  @Override
  public int hashCode() {
    return toString().hashCode();
  }

  boolean isObject() {
    return bytes[from] == '{';
  }

  boolean isArray() {
    return bytes[from] == '[';
  }

  boolean isString() {
    return bytes[from] == '"';
  }

  boolean isNumber() {
    return bytes[from] == '-' || Character.isDigit(bytes[from]);
  }

  /** Follows members from a value that may be null. Returns null where the path ends early. */
  static Json at(Json start, List<String> path) {
    Json value = start;
    for (String name : path) {
      value = value != null && value.isObject() ? value.get(name) : null;
    }
    return value;
  }

  /** Returns null unless the member is a string. */
  static String textAt(Json object, String name) {
    Json member = object.isObject() ? object.get(name) : null;
    return member != null && member.isString() ? Skim.text(member) : null;
  }

  static boolean isSet(Json member) {
    return member != null && !member.isNull();
  }

  <T> T read(Function<Input, T> reader) {
    return Input.read(this, reader);
  }
}
