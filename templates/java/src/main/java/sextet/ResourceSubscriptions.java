package sextet;

import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/** Which resources a client subscribes to by itself. */
public final class ResourceSubscriptions {
  /** Only those that you pass to {@link Client#subscribe(String)}. */
  public static final ResourceSubscriptions NONE = of(List.of());

  /** Every resource that the server lists, as its list changes. */
  public static final ResourceSubscriptions ALL = matching(resource -> true);

  final List<String> uris;

  /** Null unless the server's list is followed. */
  final Predicate<? super Resource> selector;

  private ResourceSubscriptions(List<String> uris, Predicate<? super Resource> selector) {
    this.uris = uris;
    this.selector = selector;
  }

  /** These URIs, whether or not the server lists them. */
  public static ResourceSubscriptions of(Collection<String> uris) {
    return new ResourceSubscriptions(List.copyOf(uris), null);
  }

  /** The listed resources that the selector picks. It is asked again when the list changes. */
  public static ResourceSubscriptions matching(Predicate<? super Resource> selector) {
    return new ResourceSubscriptions(List.of(), Objects.requireNonNull(selector));
  }
}
