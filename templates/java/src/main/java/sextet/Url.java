package sextet;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.hc.core5.net.URIAuthority;

/**
 * An http, https, ws or wss URL in a normal form. The target is the path and the query, as they are
 * sent.
 */
record Url(boolean webSocket, boolean encrypted, String host, int port, String target) {
  private static final int HTTP_PORT = 80;
  private static final int HTTPS_PORT = 443;
  private static final int MAX_PORT = 65535;
  private static final Pattern LOOPBACK =
      Pattern.compile("localhost|::1|127(\\.(25[0-5]|(2[0-4]|1\\d|[1-9]?)\\d)){3}");

  static Url parse(String text) {
    try {
      URI uri = new URI(new URI(text).toASCIIString());
      String scheme = String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT);
      boolean encrypted = scheme.equals("https") || scheme.equals("wss");
      // URI itself finds no host in a name with an underscore, which containers often have.
      URIAuthority authority = URIAuthority.create(uri.getRawAuthority());
      if (authority == null
          || authority.getPort() > MAX_PORT
          || !(encrypted || scheme.equals("http") || scheme.equals("ws"))) {
        throw Messages.badUrl();
      }
      if (authority.getUserInfo() != null) {
        throw Messages.urlWithCredentials();
      }
      int port = authority.getPort() < 0 ? defaultPort(encrypted) : authority.getPort();
      String path = uri.getRawPath().isEmpty() ? "/" : uri.getRawPath();
      String target = uri.getRawQuery() == null ? path : path + "?" + uri.getRawQuery();
      return new Url(
          scheme.startsWith("ws"),
          encrypted,
          authority.getHostName().toLowerCase(Locale.ROOT),
          port,
          target);
    } catch (URISyntaxException | IllegalArgumentException e) {
      throw Messages.badUrl();
    }
  }

  /** Returns null if the location leads to no URL that the client could use. */
  Url resolve(String location) {
    try {
      // URI.resolve follows an older RFC, in which a bare query loses the end of the path.
      String reference = location.startsWith("?") ? this + location : location;
      return parse(toUri().resolve(reference).toString());
    } catch (IllegalArgumentException | McpException e) {
      return null;
    }
  }

  boolean isLoopback() {
    return LOOPBACK.matcher(host).matches();
  }

  String authority() {
    return port == defaultPort(encrypted) ? bracketedHost() : hostAndPort();
  }

  String hostAndPort() {
    return bracketedHost() + ":" + port;
  }

  URI toUri() {
    return URI.create(origin() + target);
  }

  String origin() {
    return (webSocket ? "ws" : "http") + (encrypted ? "s://" : "://") + authority();
  }

  /** The URL as errors show it. The query is left out, since it may hold a key. */
  @Override
  public String toString() {
    return origin() + target.split("\\?", 2)[0];
  }

  private String bracketedHost() {
    return host.contains(":") ? "[" + host + "]" : host;
  }

  private static int defaultPort(boolean encrypted) {
    return encrypted ? HTTPS_PORT : HTTP_PORT;
  }
}
