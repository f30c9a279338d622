package sextet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import sextet.Decisions.CredentialsAction;

/** The rules for HTTP headers. Names are in lower case throughout. */
final class Headers {
  private static final Pattern TOKEN = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
  private static final Pattern FIELD_VALUE = Pattern.compile("[\\t -~]*");

  private Headers() {}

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
      if (!TOKEN.matcher(given).matches() || !FIELD_VALUE.matcher(header.getValue()).matches()) {
        throw Messages.badHeader(given);
      }
      if (Constants.RESERVED_HEADERS.contains(name)) {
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
    for (String name : Constants.CREDENTIAL_HEADERS) {
      String value = sent.getOrDefault(name, "").strip();
      if (!value.isEmpty()) {
        rest = rest.replace(value.substring(value.lastIndexOf(' ') + 1), Constants.REDACTED);
      }
    }
    return rest;
  }
}
