package sextet;

import io.github.stduritemplate.StdUriTemplate;
import java.util.HashMap;
import java.util.Map;

/** RFC 6570 templates, such as the {@code uriTemplate} of a {@link ResourceTemplate}. */
public final class UriTemplates {
  private UriTemplates() {}

  /** Fills in a template. A value is a string, a number or a list of those, and is escaped. */
  public static String expand(String template, Map<String, ?> variables) {
    try {
      // The library escapes the tilde, which RFC 6570 leaves as it is.
      return StdUriTemplate.expand(template, new HashMap<String, Object>(variables))
          .replace("%7E", "~");
    } catch (IllegalArgumentException e) {
      throw Messages.badTemplate(template, McpException.causeOf(e));
    }
  }
}
