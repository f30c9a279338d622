package sextet;

import java.net.URI;
import java.util.Optional;

/**
 * A connection to one server, in whichever era it speaks. Any number of threads may call it at
 * once. Every failure is an {@link McpException}. Interrupting a thread cancels its call, and
 * leaves the thread interrupted.
 */
public final class Client extends Methods implements AutoCloseable {
  private Client(Session session) {
    super(session);
  }

  /** Starts a client with options. */
  public static ClientBuilder builder() {
    return new ClientBuilder();
  }

  /** Connects to a Streamable HTTP server with the default options. */
  public static Client connect(URI url) {
    return builder().connect(url);
  }

  /** Starts a server that speaks on stdio, and connects with the default options. */
  public static Client connect(Command command) {
    return builder().connect(command);
  }

  static Client open(Settings settings, Transport.Factory transport) {
    Session session = new Session(settings, transport);
    try {
      session.link(Call.start("connect", CallOptions.DEFAULT));
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
    return new Client(session);
  }

  /** Returns a view of this client whose methods return futures. */
  public AsyncClient async() {
    return new AsyncClient(this, session.context.workers);
  }

  /** Returns the era that the server turned out to speak. */
  public Era getEra() {
    return session.server().era();
  }

  /**
   * Returns the server's name, version, capabilities and instructions, as it gave them on
   * connecting.
   */
  public Server getServer() {
    return session.server();
  }

  /** Asks a modern server to describe itself. A legacy one gives nothing. */
  public Optional<DiscoverResult> discover() {
    return discover(CallOptions.DEFAULT);
  }

  /** Asks a modern server to describe itself. A legacy one gives nothing. */
  public Optional<DiscoverResult> discover(CallOptions callOptions) {
    if (getEra() != Era.MODERN) {
      return Optional.empty();
    }
    return Optional.of(session.invoke(Operations.DISCOVER, new RequestParams(), callOptions));
  }

  /** Fetches every list that the server offers. The others come back empty. */
  public Catalog inspectCatalog() {
    return inspectCatalog(CallOptions.DEFAULT);
  }

  /** Fetches every list that the server offers. The others come back empty. */
  public Catalog inspectCatalog(CallOptions callOptions) {
    return catalog(callOptions);
  }

  /** Sets the lowest level of log entry that the server should send from now on. */
  public void setLogLevel(LoggingLevel level) {
    setLogLevel(level, CallOptions.DEFAULT);
  }

  /** Sets the lowest level of log entry that the server should send from now on. */
  public void setLogLevel(LoggingLevel level, CallOptions callOptions) {
    session.setLogLevel(level, callOptions);
  }

  /**
   * Fails the calls in flight, and ends the session or the child process. A second call does
   * nothing.
   */
  @Override
  public void close() {
    session.close();
  }
}
