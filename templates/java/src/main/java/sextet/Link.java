package sextet;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** The terms on which requests are written: an era, a version, and a session or a {@code _meta}. */
final class Link {
  /** Which connection of the transport it belongs to. */
  final int epoch;

  final boolean modern;

  /** Null until a legacy server has answered initialize. */
  volatile String version;

  /** Set by the HTTP transport from the reply to initialize. */
  volatile String sessionId;

  private final Implementation clientInfo;
  private final ClientCapabilities capabilities;

  /** Serialised once. It is null in the legacy era. */
  private volatile Json meta;

  private Link(
      int epoch, boolean modern, Implementation clientInfo, ClientCapabilities capabilities) {
    this.epoch = epoch;
    this.modern = modern;
    this.clientInfo = clientInfo;
    this.capabilities = capabilities;
  }

  static Link legacy(int epoch) {
    return new Link(epoch, false, null, null);
  }

  static Link modern(int epoch, Implementation clientInfo, ClientCapabilities capabilities) {
    Link link = new Link(epoch, true, clientInfo, capabilities);
    link.version = Constants.MODERN_VERSION;
    link.setLogLevel(null);
    return link;
  }

  void setLogLevel(LoggingLevel level) {
    meta =
        RequestMeta.builder()
            .protocolVersion(version)
            .clientInfo(clientInfo)
            .clientCapabilities(capabilities)
            .logLevel(level)
            .build()
            .toJson();
  }

  /** The text of a request. If the call wants progress, its id is also its progress token. */
  Json request(long id, String method, Consumer<Output> params, CallOptions options) {
    Object allMeta =
        options.onProgress == null && options.meta.isEmpty() ? meta : mergeMeta(id, options);
    try {
      return Output.capture(
          out -> {
            Envelope.begin(out);
            out.member("id", id);
            out.member("method", method);
            out.key("params");
            out.beginObject();
            params.accept(out);
            if (allMeta != null) {
              out.member("_meta", allMeta);
            }
            out.endObject();
            out.endObject();
          });
    } catch (IllegalArgumentException e) {
      throw Messages.badParams(method, e.getMessage());
    }
  }

  private Map<String, Object> mergeMeta(long id, CallOptions options) {
    Map<String, Object> merged = new LinkedHashMap<>(options.meta);
    if (modern) {
      merged.putAll(meta.members());
    }
    if (options.onProgress != null) {
      merged.put(Constants.PROGRESS_TOKEN_KEY, id);
    }
    return merged;
  }
}
