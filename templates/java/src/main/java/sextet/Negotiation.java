package sextet;

import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import sextet.Choices.ErrorCode;
import sextet.Choices.HandshakeProbe;
import sextet.Choices.HandshakeReply;
import sextet.Choices.PostStatus;
import sextet.Choices.ProbeOverlap;
import sextet.Choices.ProbeReply;
import sextet.Choices.RetryLoss;
import sextet.Waiter.Attempt;
import sextet.Waiter.Purpose;

/** Finds out which era the server speaks, and opens a connection in it. */
final class Negotiation {
  record Connection(Link link, Server server) {}

  private final Rpc rpc;
  private final Settings settings;
  private final Answers answers;
  private final Implementation clientInfo;

  Negotiation(Rpc rpc, Settings settings, Answers answers) {
    this.answers = answers;
    this.rpc = rpc;
    this.settings = settings;
    this.clientInfo = Objects.requireNonNullElse(settings.clientInfo, Constants.SDK_INFO);
  }

  /** {@code remembered} is the era of the previous connection to this endpoint, or null. */
  Connection connect(Era remembered) {
    rpc.wire.open();
    if (settings.era == EraChoice.LEGACY || remembered == Era.LEGACY) {
      return initialize(HandshakeProbe.SKIPPED, null);
    }
    return probe(settings.era == EraChoice.MODERN);
  }

  private Connection probe(boolean modernOnly) {
    Link link = Link.modern(rpc.epoch(), clientInfo, answers.capabilities(true));
    DiscoverResult result = null;
    RuntimeException failure = null;
    try {
      result =
          send(
              Operations.DISCOVER,
              new RequestParams(),
              link,
              Purpose.PROBE,
              probeTimeout(modernOnly));
    } catch (McpException | Lost e) {
      failure = e;
    }
    McpException error = Lost.errorOf(failure);
    List<String> versions = result == null ? supportedVersions(error) : result.supportedVersions();
    ProbeReply reply = versions == null ? probeReply(failure) : ProbeReply.VERSIONS;

    return switch (Decisions.decideProbe(reply, overlap(versions), modernOnly)) {
      case USE_MODERN -> new Connection(link, modernServer(result));
      case INITIALIZE -> initialize(handshakeProbe(reply), error);
      case RESTART_AND_INITIALIZE -> {
        rpc.wire.open();
        yield initialize(handshakeProbe(reply), error);
      }
      case FAIL_VERSIONS -> throw noCommonVersion(versions, ourVersions(modernOnly));
      case FAIL_NOT_MODERN -> throw Messages.notModern(error.getMessage()).causedBy(error);
      case REPORT -> throw error;
    };
  }

  private Connection initialize(HandshakeProbe probe, McpException probeError) {
    Link link = Link.legacy(rpc.epoch());
    var params =
        new InitializeRequestParams(
            Constants.LEGACY_VERSION, answers.capabilities(false), clientInfo);
    TimeLimit timeout = Operations.INITIALIZE.timeout().apply(settings);
    InitializeResult result = null;
    McpException error = null;
    try {
      result = send(Operations.INITIALIZE, params, link, Purpose.INITIALIZE, timeout);
    } catch (McpException | Lost e) {
      error = Lost.errorOf(e);
    }

    boolean legacyOnly = settings.era == EraChoice.LEGACY;
    return switch (Decisions.decideHandshake(handshakeReply(result, error), probe, legacyOnly)) {
      case USE_LEGACY -> openSession(link, result);
      case FALL_BACK_TO_SSE -> {
        if (!fallBack()) {
          throw error;
        }
        yield initialize(probe, probeError);
      }
      case PROBE_AGAIN -> probe(true);
      case FAIL_VERSIONS ->
          throw noCommonVersion(List.of(result.protocolVersion()), Constants.LEGACY_VERSIONS);
      case REPORT_PROBE -> throw probeError;
      case REPORT -> throw error;
    };
  }

  /** If the URL is no event stream either, the POST's failure says more than this one. */
  private boolean fallBack() {
    try {
      return rpc.wire.fallBack();
    } catch (McpException e) {
      if (e.kind() == ErrorKind.BLOCKED) {
        throw e;
      }
      return false;
    }
  }

  private Connection openSession(Link link, InitializeResult result) {
    link.version = result.protocolVersion();
    rpc.announce(link, Notifications.INITIALIZED);
    Server server =
        Server.builder(Era.LEGACY, link.version)
            .info(result.serverInfo())
            .capabilities(result.capabilities())
            .instructions(result.instructions())
            .build();
    return new Connection(link, server);
  }

  private <P, R> R send(
      Operation<P, R> operation, P params, Link link, Purpose purpose, TimeLimit timeout) {
    Call call = Call.start(operation.method(), CallOptions.DEFAULT);
    Json raw =
        rpc.request(
            operation, params, new Attempt(call, link, operation.method(), timeout, purpose), null);
    Results.actionFor(operation, raw);
    return Results.decode(operation.method(), raw, operation.read());
  }

  private TimeLimit probeTimeout(boolean modernOnly) {
    // With no fallback to turn to, a slow server gets the usual time.
    if (modernOnly) {
      return Operations.DISCOVER.timeout().apply(settings);
    }
    return rpc.wire.isHttp() ? settings.httpProbeTimeoutLimit() : settings.stdioProbeTimeoutLimit();
  }

  private ProbeReply probeReply(RuntimeException failure) {
    if (failure instanceof Lost lost) {
      if (!rpc.wire.isHttp()) {
        return ProbeReply.EXIT;
      }
      return lost.loss == RetryLoss.UNSENT ? ProbeReply.UNREACHABLE : ProbeReply.OTHER;
    }
    McpException error = Lost.errorOf(failure);
    return switch (error.kind()) {
      case RPC ->
          classify(error) == ErrorCode.MODERN_ONLY ? ProbeReply.MODERN_ERROR : ProbeReply.OTHER;
      case AUTH -> ProbeReply.UNAUTHORIZED;
      case TIMEOUT -> ProbeReply.SILENCE;
      case CONNECT, INVALID_RESPONSE -> ProbeReply.OTHER;
      default -> ProbeReply.UNREACHABLE;
    };
  }

  private static ErrorCode classify(McpException error) {
    return Choices.classifyErrorCode(error.code().orElse(0));
  }

  /** The versions that an unsupported-version error lists, or null. */
  private static List<String> supportedVersions(McpException error) {
    if (classify(error) != ErrorCode.UNSUPPORTED_VERSION) {
      return null;
    }
    try {
      return UnsupportedVersionData.fromJson(error.data().orElse(Json.NULL)).supported();
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  private static ProbeOverlap overlap(List<String> versions) {
    if (versions == null) {
      return ProbeOverlap.NONE;
    }
    if (versions.contains(Constants.MODERN_VERSION)) {
      return ProbeOverlap.MODERN;
    }
    return Collections.disjoint(versions, Constants.LEGACY_VERSIONS)
        ? ProbeOverlap.NONE
        : ProbeOverlap.LEGACY;
  }

  private static HandshakeProbe handshakeProbe(ProbeReply reply) {
    return switch (reply) {
      case SILENCE -> HandshakeProbe.SILENT;
      case UNAUTHORIZED -> HandshakeProbe.UNAUTHORIZED;
      default -> HandshakeProbe.ANSWERED;
    };
  }

  private static HandshakeReply handshakeReply(InitializeResult result, McpException error) {
    if (result != null) {
      boolean spoken = Constants.LEGACY_VERSIONS.contains(result.protocolVersion());
      return spoken ? HandshakeReply.ACCEPTED : HandshakeReply.FOREIGN_VERSION;
    }
    if (overlap(supportedVersions(error)) == ProbeOverlap.MODERN) {
      return HandshakeReply.WANTS_MODERN;
    }
    if (error.kind() == ErrorKind.RPC) {
      return HandshakeReply.REFUSED;
    }
    boolean noEndpoint =
        Choices.classifyPostStatus(error.status().orElse(0)) == PostStatus.NO_ENDPOINT;
    return noEndpoint ? HandshakeReply.NO_ENDPOINT : HandshakeReply.OTHER;
  }

  private static Server modernServer(DiscoverResult result) {
    Server.Builder server = Server.builder(Era.MODERN, Constants.MODERN_VERSION);
    if (result != null) {
      server.info(result.meta() == null ? null : result.meta().serverInfo());
      server.capabilities(result.capabilities()).instructions(result.instructions());
    }
    return server.build();
  }

  private static List<String> ourVersions(boolean modernOnly) {
    Stream<String> legacy = modernOnly ? Stream.empty() : Constants.LEGACY_VERSIONS.stream();
    return Stream.concat(Stream.of(Constants.MODERN_VERSION), legacy).toList();
  }

  private static McpException noCommonVersion(List<String> theirs, List<String> ours) {
    return Messages.noCommonVersion(String.join(", ", theirs), String.join(", ", ours));
  }
}
