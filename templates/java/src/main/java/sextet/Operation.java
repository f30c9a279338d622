package sextet;

import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * What the runtime knows of one method. The instances are generated. A component is null where the
 * method lacks it: an era, a capability that announces it, a name to mirror, or a list of items.
 */
record Operation<P, R>(
    String method,
    String legacyMethod,
    String modernMethod,
    Function<ServerCapabilities, ?> needs,
    Function<P, String> name,
    boolean repeatable,
    boolean takesInput,
    Function<Settings, TimeLimit> timeout,
    BiConsumer<P, Output> writeMembers,
    Function<Input, R> read,
    Items items) {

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
