package sextet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import sextet.Choices.CredentialsAction;

/** The rules for HTTP headers. Names are in lower case throughout. */
final class Headers {
  private static final Pattern TOKEN = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
  private static final Pattern FIELD_VALUE = Pattern.compile("[\\t -~]*");

  private Headers() {}

  static boolean isName(String name) {
    return TOKEN.matcher(name).matches();
  }

  static boolean isValue(String value) {
    return FIELD_VALUE.matcher(value).matches();
  }

  /** The client's own headers, checked. */
  static Map<String, String> of(Settings settings, Url url) {
    Map<String, String> all = new LinkedHashMap<>();
    all.put("user-agent", Constants.SDK_INFO.name() + "/" + Constants.SDK_INFO.version());
    if (settings.headers != null) {
      all.putAll(check(settings.headers, url, settings.allowInsecureCredentials));
    }
    return all;
  }

  /** A call's headers as a key: those that say who is calling, or else the rest. */
  static Map<String, String> select(Map<String, String> headers, boolean credentials) {
    Map<String, String> selected = new TreeMap<>();
    headers.forEach(
        (name, value) -> {
          if (isCredential(name) == credentials) {
            selected.put(name.toLowerCase(Locale.ROOT), value);
          }
        });
    return selected;
  }

  /** A value from the body as a header: itself if that is safe, or else in base64. */
  static String encodeValue(String value) {
    boolean looksEncoded =
        value.startsWith(Constants.ENCODED_PREFIX) && value.endsWith(Constants.ENCODED_SUFFIX);
    boolean plain = !looksEncoded && !value.startsWith(" ") && !value.endsWith(" ");
    for (int at = 0; plain && at < value.length(); at++) {
      plain = value.charAt(at) >= ' ' && value.charAt(at) <= '~';
    }
    if (plain) {
      return value;
    }
    return Constants.ENCODED_PREFIX
        + Base64.getEncoder().encodeToString(value.getBytes(UTF_8))
        + Constants.ENCODED_SUFFIX;
  }

  static boolean mayCarryCredentials(Url url, boolean allowed) {
    return Decisions.decideCredentials(url.encrypted(), url.isLoopback(), allowed)
        == CredentialsAction.SEND;
  }

  /** A user's headers, checked and with their names in lower case. */
  static Map<String, String> check(Map<String, String> headers, Url url, boolean allowInsecure) {
    Map<String, String> checked = new LinkedHashMap<>();
    for (Map.Entry<String, String> header : headers.entrySet()) {
      String given = header.getKey();
      String name = given.toLowerCase(Locale.ROOT);
      if (!isName(given) || !isValue(header.getValue())) {
        throw Messages.badHeader(given);
      }
      if (Constants.RESERVED_HEADERS.contains(name)
          || name.startsWith(Constants.PARAM_HEADER_PREFIX)) {
        throw Messages.reservedHeader(given);
      }
      if (Constants.CREDENTIAL_HEADERS.contains(name) && !mayCarryCredentials(url, allowInsecure)) {
        throw Messages.insecureCredentials(url.toString());
      }
      checked.put(name, header.getValue());
    }
    return checked;
  }

  /**
   * Takes a request's secrets out of text that a server wrote. A secret is a credential header's
   * last word.
   */
  static String redact(String text, Map<String, String> sent) {
    String rest = text;
    for (Map.Entry<String, String> header : sent.entrySet()) {
      String value = header.getValue().strip();
      String secret = value.substring(value.lastIndexOf(' ') + 1);
      // A very short value is no secret, and replacing it would garble the text.
      if (isCredential(header.getKey()) && secret.length() >= Constants.MIN_SECRET_LENGTH) {
        rest = rest.replace(secret, Constants.REDACTED);
      }
    }
    return rest;
  }

  private static boolean isCredential(String name) {
    return Constants.CREDENTIAL_HEADERS.contains(name.toLowerCase(Locale.ROOT));
  }
}
