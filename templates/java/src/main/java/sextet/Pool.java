package sextet;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;

/** The connections to one origin. */
final class Pool implements Exchange.Carrier {
  private final Url origin;
  private final Context context;
  private final Tls tls;
  private final HttpProxy proxy;
  private final Set<HttpConnection> all = new HashSet<>();

  /** The most recently used comes first. */
  private final Deque<HttpConnection> idle = new ArrayDeque<>();

  private boolean sweepPlanned;
  private boolean closed;

  Pool(Url origin, Context context) {
    this.origin = origin;
    this.context = context;
    this.tls = new Tls(context.settings);
    this.proxy = HttpProxy.choose(origin, context.settings.proxy, System::getenv);
  }

  @Override
  public Exchange exchange(Url url, String method, Map<String, String> headers, Json body) {
    // Plain HTTP needs no tunnel: the proxy reads the request, and forwards it.
    boolean forwarded = proxy != null && !origin.encrypted();
    if (forwarded) {
      headers.putAll(proxy.headers());
    }
    return new PooledExchange(this, forwarded, context, url, method, headers, body);
  }

  /** Before each step that blocks, {@code onBlock} gets the way to abort it. */
  HttpConnection lease(Consumer<Runnable> onBlock) throws IOException {
    for (HttpConnection connection = takeIdle(); connection != null; connection = takeIdle()) {
      if (connection.isAlive()) {
        return connection;
      }
      discard(connection);
    }
    IOException failure = null;
    for (InetAddress address : resolve(onBlock)) {
      HttpConnection connection = create();
      onBlock.accept(connection::close);
      try {
        connection.connect(address, origin, proxy, tls);
        return connection;
      } catch (IOException e) {
        discard(connection);
        // A certificate that was refused says more than another address that nobody listens on.
        failure = failure instanceof SSLException ? failure : e;
      }
    }
    throw failure;
  }

  synchronized void giveBack(HttpConnection connection) {
    connection.idleLimit = Clock.after(Constants.IDLE_CONNECTION);
    idle.addFirst(connection);
    planSweep();
  }

  synchronized void discard(HttpConnection connection) {
    all.remove(connection);
    connection.close();
  }

  @Override
  public synchronized void close() {
    closed = true;
    all.forEach(HttpConnection::close);
  }

  private synchronized HttpConnection takeIdle() {
    return idle.pollFirst();
  }

  private synchronized HttpConnection create() throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    }
    HttpConnection connection = new HttpConnection();
    all.add(connection);
    return connection;
  }

  /** A look-up cannot be interrupted, so another thread does it. */
  private InetAddress[] resolve(Consumer<Runnable> onBlock) throws IOException {
    String host = (proxy == null ? origin : proxy.url()).host();
    FutureTask<InetAddress[]> lookUp = new FutureTask<>(() -> InetAddress.getAllByName(host));
    onBlock.accept(() -> lookUp.cancel(false));
    if (!context.workers.start(lookUp)) {
      throw new ClosedChannelException();
    }
    try {
      return lookUp.get();
    } catch (ExecutionException e) {
      throw new IOException(McpException.causeOf(e.getCause()), e.getCause());
    } catch (CancellationException e) {
      throw new IOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
  }

  private void planSweep() {
    if (!sweepPlanned && !idle.isEmpty()) {
      sweepPlanned = true;
      context.watchdog.at(idle.getLast().idleLimit, this::sweep);
    }
  }

  private synchronized void sweep() {
    while (!idle.isEmpty() && idle.getLast().idleLimit <= Clock.now()) {
      discard(idle.removeLast());
    }
    sweepPlanned = false;
    planSweep();
  }
}
