package sextet;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * The items of every page of a list. A page is fetched when the one before it is used up, and each
 * iteration starts again from the first.
 *
 * @param <T> The type of an item.
 */
public final class Paged<T> implements Iterable<T> {
  private record Page<T>(List<T> items, String nextCursor) {}

  private final Session session;
  private final Operation<?, ?> operation;
  private final Function<String, Page<T>> fetch;

  private Paged(Session session, Operation<?, ?> operation, Function<String, Page<T>> fetch) {
    this.session = session;
    this.operation = operation;
    this.fetch = fetch;
  }

  static <R, T> Paged<T> of(
      Session session,
      Operation<?, R> operation,
      Function<String, R> fetch,
      Function<R, List<T>> items,
      Function<R, String> nextCursor) {
    return new Paged<>(
        session,
        operation,
        fetch.andThen(page -> new Page<>(items.apply(page), nextCursor.apply(page))));
  }

  @Override
  public Iterator<T> iterator() {
    return new Walk();
  }

  /** Returns the items as a lazy stream. */
  public Stream<T> stream() {
    return StreamSupport.stream(
        Spliterators.spliteratorUnknownSize(iterator(), Spliterator.ORDERED), false);
  }

  /** Fetches every page. */
  public List<T> toList() {
    return stream().toList();
  }

  /** Every item, or none if the server does not have this list. */
  List<T> ifOffered() {
    List<T> all = new ArrayList<>();
    try {
      if (session.offers(operation)) {
        forEach(all::add);
      }
    } catch (McpException e) {
      // Many servers announce resources and have no method for templates.
      if (!all.isEmpty() || !e.hasCode(RpcCode.METHOD_NOT_FOUND)) {
        throw e;
      }
    }
    return Collections.unmodifiableList(all);
  }

  private final class Walk implements Iterator<T> {
    /** The cursor of each page so far. That of the first is null. */
    private final Set<String> cursors = new HashSet<>();

    private Iterator<T> items = Collections.emptyIterator();
    private String cursor;

    @Override
    public boolean hasNext() {
      while (!items.hasNext() && (cursors.isEmpty() || hasNextPage())) {
        Page<T> page = fetch.apply(cursor);
        cursors.add(cursor);
        items = page.items().iterator();
        cursor = page.nextCursor();
      }
      return items.hasNext();
    }

    @Override
    public T next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      return items.next();
    }

    private boolean hasNextPage() {
      long maxPages = session.context.settings.maxPages;
      return switch (Decisions.decidePage(
          cursor != null, cursors.contains(cursor), cursors.size() < maxPages)) {
        case STOP -> false;
        case FETCH_NEXT -> true;
        case FAIL_LOOP -> throw Messages.cursorLoop(operation.method());
        case FAIL_LIMIT -> throw Messages.tooManyPages(operation.method(), maxPages);
      };
    }
  }
}
