package sextet;

import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import sextet.Choices.CacheReadAction;
import sextet.Choices.CacheWriteAction;

/** Results that a modern server lets the client keep for a while. */
final class Cache {
  private record Entry(
      Operation<?, ?> operation,
      Json raw,
      long expires,
      boolean shared,
      Map<String, String> credentials) {}

  /** A request that is out. */
  private static final class Fetch {
    final Operation<?, ?> operation;
    boolean overtaken;

    Fetch(Operation<?, ?> operation) {
      this.operation = operation;
    }
  }

  private final Context context;

  /** The oldest comes first. */
  private final Map<String, Entry> entries = new LinkedHashMap<>();

  private final Set<Fetch> fetching = new HashSet<>();
  private long size;

  Cache(Context context) {
    this.context = context;
  }

  /** Returns the result, from the cache or from {@code load}. */
  <P, R> R fetch(Operation<P, R> operation, P params, Call call, Supplier<Rounds.Answer> load) {
    call.check();
    CallOptions options = call.options();
    String key = keyOf(operation, params, options);
    Map<String, String> credentials = Headers.select(options.headers, true);
    Json cached = find(key, credentials, options.refresh);
    if (cached != null) {
      return Results.read(operation, cached, context);
    }
    Fetch fetch = begin(operation);
    try {
      Rounds.Answer answer = load.get();
      R result = Results.read(operation, answer.raw(), context);
      offer(key, credentials, fetch, answer);
      return result;
    } catch (McpException e) {
      // The cursor may have come from a cached page that no longer holds.
      if (params instanceof PaginatedRequestParams page && page.cursor() != null) {
        clear(other -> other == operation);
      }
      throw e;
    } finally {
      end(fetch);
    }
  }

  synchronized void clear(Predicate<Operation<?, ?>> isAffected) {
    for (String key : List.copyOf(entries.keySet())) {
      if (isAffected.test(entries.get(key).operation())) {
        remove(key);
      }
    }
    fetching.forEach(fetch -> fetch.overtaken |= isAffected.test(fetch.operation));
  }

  private synchronized Json find(String key, Map<String, String> credentials, boolean refresh) {
    Entry entry = entries.get(key);
    if (entry == null) {
      return null;
    }
    boolean fresh = !refresh && Clock.now() < entry.expires();
    if (Decisions.decideCacheRead(fresh, entry.shared(), entry.credentials().equals(credentials))
        == CacheReadAction.SERVE) {
      return entry.raw();
    }
    remove(key);
    return null;
  }

  private synchronized Fetch begin(Operation<?, ?> operation) {
    Fetch fetch = new Fetch(operation);
    fetching.add(fetch);
    return fetch;
  }

  private synchronized void end(Fetch fetch) {
    fetching.remove(fetch);
  }

  private synchronized void offer(
      String key, Map<String, String> credentials, Fetch fetch, Rounds.Answer answer) {
    Json raw = answer.raw();
    Json given = raw.get("ttlMs");
    long ttlMs = given != null && given.isNumber() ? (long) given.asDouble() : 0;
    if (Decisions.decideCacheWrite(ttlMs > 0, answer.hadRounds(), fetch.overtaken)
        == CacheWriteAction.DISCARD) {
      return;
    }
    remove(key);
    long limit = context.settings.maxCacheBytes;
    if (sizeOf(key, raw) > limit) {
      return;
    }
    boolean shared = CacheScope.PUBLIC.value().equals(Json.textAt(raw, "cacheScope"));
    // The copy does not keep the whole message alive.
    Json copy = new Json(Arrays.copyOfRange(raw.bytes, raw.from, raw.to));
    entries.put(
        key,
        new Entry(
            fetch.operation, copy, Clock.after(Duration.ofMillis(ttlMs)), shared, credentials));
    size += sizeOf(key, raw);
    while (size > limit) {
      remove(entries.keySet().iterator().next());
    }
  }

  private void remove(String key) {
    Entry entry = entries.remove(key);
    if (entry != null) {
      size -= sizeOf(key, entry.raw());
    }
  }

  private static long sizeOf(String key, Json raw) {
    return (long) key.length() + raw.to - raw.from;
  }

  private static String keyOf(Operation<?, ?> operation, Object params, CallOptions options) {
    try {
      return Json.of(
              List.of(
                  operation.method(), params, options.meta, Headers.select(options.headers, false)))
          .toString();
    } catch (IllegalArgumentException e) {
      throw Messages.badParams(operation.method(), e.getMessage());
    }
  }
}
