package sextet;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Tool arguments that are mirrored into HTTP headers, so that a gateway can route without reading
 * the body.
 */
final class ParamHeaders {
  private static final double MAX_SAFE_INTEGER = 0x1p53 - 1;

  /**
   * A subschema has a path only while a chain of {@code properties} leads to it. Otherwise it is
   * null.
   */
  private record Place(Object schema, List<String> path) {
    Place property(String name, Object member) {
      return new Place(
          member, path == null ? null : Stream.concat(path.stream(), Stream.of(name)).toList());
    }
  }

  private ParamHeaders() {}

  /**
   * Returns the path of the argument for each header name. It throws IllegalArgumentException for a
   * bad one.
   */
  static Map<String, List<String>> find(Json inputSchema) {
    Map<String, List<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Queue<Place> waiting = new ArrayDeque<>(List.of(new Place(inputSchema.toJava(), List.of())));
    for (Place place = waiting.poll(); place != null; place = waiting.poll()) {
      if (place.schema() instanceof List<?> items) {
        items.forEach(item -> waiting.add(new Place(item, null)));
      } else if (place.schema() instanceof Map<?, ?> schema) {
        visit(schema, place, waiting, headers);
      }
    }
    return headers;
  }

  /** The headers for one call. An argument that is absent, null or no scalar has none. */
  static Map<String, String> mirror(Map<String, List<String>> headers, Json arguments) {
    if (headers.isEmpty()) {
      return Map.of();
    }
    Map<String, String> mirrored = new LinkedHashMap<>();
    headers.forEach(
        (name, path) -> {
          Json value = Json.at(arguments, path);
          if (Json.isSet(value) && !value.isObject() && !value.isArray()) {
            mirrored.put(
                Constants.PARAM_HEADER_PREFIX + name.toLowerCase(Locale.ROOT),
                Headers.encodeValue(textOf(name, value)));
          }
        });
    return mirrored;
  }

  private static String textOf(String header, Json scalar) {
    if (!scalar.isNumber()) {
      return scalar.isString() ? scalar.asString() : scalar.toString();
    }
    double number = scalar.asDouble();
    if (Math.abs(number) > MAX_SAFE_INTEGER) {
      throw Messages.unsafeHeaderInteger(header);
    }
    // This writes 7.0 as 7.
    return Json.of(number).toString();
  }

  private static void visit(
      Map<?, ?> schema, Place place, Queue<Place> waiting, Map<String, List<String>> headers) {
    schema.forEach(
        (key, value) -> {
          if (key.equals("properties") && value instanceof Map<?, ?> properties) {
            properties.forEach(
                (name, member) -> waiting.add(place.property((String) name, member)));
          } else if (key.equals(Constants.PARAM_HEADER_KEY)) {
            add(
                value instanceof String name ? name : "",
                schema.get("type"),
                place.path(),
                headers);
          } else if (!Constants.SCHEMA_DATA_KEYS.contains(key)) {
            waiting.add(new Place(value, null));
          }
        });
  }

  private static void add(
      String name, Object type, List<String> path, Map<String, List<String>> headers) {
    boolean reachable = path != null && !path.isEmpty();
    String quoted = Json.of(name).toString();
    String problem =
        switch (Decisions.decideParamHeader(
            reachable, Headers.isName(name), headers.containsKey(name), isPrimitive(type))) {
          case FAIL_UNREACHABLE -> Messages.headerUnreachable(quoted);
          case FAIL_TOKEN -> Messages.headerNotToken(quoted);
          case FAIL_REPEATED -> Messages.headerRepeated(quoted);
          case FAIL_TYPE -> Messages.headerWrongType(quoted);
          case MIRROR -> null;
        };
    if (problem != null) {
      throw new IllegalArgumentException(problem);
    }
    headers.put(name, path);
  }

  private static boolean isPrimitive(Object type) {
    List<?> given = type instanceof List<?> list ? list : Collections.singletonList(type);
    List<?> types = given.stream().filter(name -> !"null".equals(name)).toList();
    return types.size() == 1
        && types.get(0) instanceof String name
        && Constants.PARAM_HEADER_TYPES.contains(name);
  }
}
