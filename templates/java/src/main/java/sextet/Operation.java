package sextet;

import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * What the runtime knows of one method. The instances are generated. A component is null where the
 * method lacks it: an era, a capability that announces it, a name to mirror, rounds of input, a
 * cache, or a list of items.
 */
record Operation<P, R>(
    String method,
    String legacyMethod,
    String modernMethod,
    Function<ServerCapabilities, ?> needs,
    Function<P, String> name,
    boolean repeatable,
    Resend<P> resend,
    boolean mayBeTask,
    Caching cache,
    Function<Settings, TimeLimit> timeout,
    BiConsumer<P, Output> writeMembers,
    Function<Input, R> read,
    Items items) {

  /** A method goes into a header as it is. */
  private static final Pattern METHOD = Pattern.compile("[\\w$./:-]+");

  /** Makes the params of a later round from those of the first. */
  interface Resend<P> {
    P with(P first, Json inputResponses, String requestState);
  }

  /** Whether the settings turn caching on, and the notifications that clear it. */
  record Caching(Predicate<Settings> enabled, List<String> clearedBy) {}

  /** An operation for a method that the spec lacks. */
  static Operation<Map<String, Json>, Json> custom(String method) {
    if (!METHOD.matcher(method).matches()) {
      throw Messages.badMethod(Json.of(method).toString());
    }
    return new Operation<>(
        method,
        method,
        method,
        /* needs= */ null,
        /* name= */ null,
        /* repeatable= */ false,
        /* resend= */ null,
        /* mayBeTask= */ false,
        /* cache= */ null,
        Settings::timeoutLimit,
        (params, out) -> out.members(params),
        Input::json,
        /* items= */ null);
  }

  /** The list in a page. */
  record Items(String key, Function<Input, ?> read) {}

  /** Converts a free-form argument. */
  Json argument(Map<String, ?> value) {
    try {
      return value == null ? null : Json.of(value);
    } catch (IllegalArgumentException e) {
      throw Messages.badParams(method, e.getMessage());
    }
  }
}
