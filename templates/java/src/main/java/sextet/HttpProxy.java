package sextet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hc.core5.net.PercentCodec;

/** An HTTP proxy. The headers are for it alone, and hold the user and password of its URL. */
record HttpProxy(Url url, Map<String, String> headers) {
  /** Returns the proxy of the option, or else that of the environment, or null. */
  static HttpProxy choose(Url target, String option, UnaryOperator<String> environment) {
    if (option != null) {
      return parse(option);
    }
    String address = target.encrypted() ? variable(environment, "https_proxy") : "";
    if (address.isEmpty()) {
      address = variable(environment, "http_proxy");
    }
    if (address.isEmpty()
        || target.isLoopback()
        || isExempt(target, variable(environment, "no_proxy"))) {
      return null;
    }
    return parse(address.contains("://") ? address : "http://" + address);
  }

  private static String variable(UnaryOperator<String> environment, String name) {
    String value = environment.apply(name);
    return Objects.requireNonNullElse(
        value == null ? environment.apply(name.toUpperCase(Locale.ROOT)) : value, "");
  }

  /** An entry is a star, or a host with or without a port. It also covers the host's subdomains. */
  private static boolean isExempt(Url target, String entries) {
    for (String entry : entries.toLowerCase(Locale.ROOT).split("[,\\s]+")) {
      String domain = entry.replaceFirst("^\\*?\\.", "");
      boolean matches =
          Stream.of(target.host(), target.hostAndPort())
              .anyMatch(name -> name.equals(domain) || name.endsWith("." + domain));
      if (entry.equals("*") || (matches && !domain.isEmpty())) {
        return true;
      }
    }
    return false;
  }

  private static HttpProxy parse(String address) {
    try {
      URI uri = new URI(address);
      String authority = Objects.requireNonNullElse(uri.getRawAuthority(), "");
      int at = authority.lastIndexOf('@');
      Url url = Url.parse(uri.getScheme() + "://" + authority.substring(at + 1));
      if (url.webSocket()) {
        throw Messages.badProxy();
      }
      return new HttpProxy(url, at < 0 ? Map.of() : basic(authority.substring(0, at)));
    } catch (URISyntaxException | McpException e) {
      // The cause would show the URL, which may hold a password.
      throw Messages.badProxy();
    }
  }

  private static Map<String, String> basic(String userInfo) {
    String pair = PercentCodec.decode(userInfo.contains(":") ? userInfo : userInfo + ":", UTF_8);
    return Map.of(
        "proxy-authorization", "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8)));
  }
}
