import { PLAIN_CALL } from "./call.js";
import { errorOf, Lost, McpError } from "./errors.js";
import { LEGACY_VERSION, LEGACY_VERSIONS, MODERN_VERSION, NOTIFICATIONS, SDK_INFO } from "./generated/constants.js";
import {
  classifyErrorCode,
  classifyPostStatus,
  decideHandshake,
  decideProbe,
  type HandshakeProbe,
  type HandshakeReply,
  type ProbeOverlap,
  type ProbeReply,
} from "./generated/decisions.js";
import { readUnsupportedVersionData } from "./generated/decoders.js";
import * as messages from "./generated/messages.js";
import * as operations from "./generated/operations.js";
import type { Settings } from "./generated/options.js";
import type { DiscoverResult, Era, InitializeResult, Server } from "./generated/types.js";
import type { Input } from "./input.js";
import { Link } from "./link.js";
import type { Operation, Params } from "./operation.js";
import { actionFor, decode } from "./result.js";
import type { Rpc } from "./rpc.js";
import type { Attempt } from "./waiter.js";

export interface Connection {
  link: Link;
  server: Server;
}

type TimeoutOption = Operation<unknown>["timeout"];

/** Finds out which era the server speaks, and opens a connection in it. */
export class Negotiation {
  constructor(
    private readonly rpc: Rpc,
    private readonly settings: Settings,
    private readonly input: Input,
  ) {}

  /** `remembered` is the era of the previous connection to this endpoint. */
  async connect(remembered: Era | undefined): Promise<Connection> {
    await this.rpc.wire.open();
    const { era } = this.settings;
    if (era === "legacy" || remembered === "legacy") return this.initialize("skipped", undefined);
    return this.probe(era === "modern");
  }

  private async probe(modernOnly: boolean): Promise<Connection> {
    const { isHttp } = this.rpc.wire;
    const link = Link.modern(this.settings.clientInfo ?? SDK_INFO, this.input.capabilities(true));
    // With no fallback to turn to, a slow server gets the usual time.
    const timeout = modernOnly ? operations.discover.timeout : isHttp ? "httpProbeTimeoutMs" : "stdioProbeTimeoutMs";
    let result: DiscoverResult | undefined;
    let failure: unknown;
    try {
      result = await this.send(operations.discover, {}, link, "probe", timeout);
    } catch (thrown) {
      failure = thrown;
    }
    const versions = result?.supportedVersions ?? supportedVersions(failure);
    const reply = versions ? "versions" : probeReply(failure, isHttp);
    const error = errorOf(failure) as McpError;

    switch (decideProbe({ reply, overlap: overlap(versions ?? []), modernOnly })) {
      case "useModern":
        return { link, server: modernServer(result) };
      case "initialize":
        return this.initialize(handshakeProbe(reply), error);
      case "restartAndInitialize":
        await this.rpc.wire.open();
        return this.initialize(handshakeProbe(reply), error);
      case "failVersions":
        throw noCommonVersion(versions!, modernOnly ? [MODERN_VERSION] : [MODERN_VERSION, ...LEGACY_VERSIONS]);
      case "failNotModern":
        throw messages.notModern(error.message, error);
      case "report":
        throw error;
    }
  }

  private async initialize(probe: HandshakeProbe, probeError: McpError | undefined): Promise<Connection> {
    const link = Link.legacy();
    const clientInfo = this.settings.clientInfo ?? SDK_INFO;
    const params = { protocolVersion: LEGACY_VERSION, capabilities: this.input.capabilities(false), clientInfo };
    let result: InitializeResult | undefined;
    let error: unknown;
    try {
      result = await this.send(operations.initialize, params, link, "initialize", operations.initialize.timeout);
    } catch (thrown) {
      error = errorOf(thrown);
    }

    const reply = handshakeReply(result, error);
    switch (decideHandshake({ reply, probe, legacyOnly: this.settings.era === "legacy" })) {
      case "useLegacy": {
        const { protocolVersion, serverInfo: info, capabilities, instructions } = result!;
        link.version = protocolVersion;
        await this.rpc.notify(link, NOTIFICATIONS.initialized);
        return { link, server: { era: "legacy", protocolVersion, info, capabilities, instructions } };
      }
      case "fallBackToSse":
        if (await this.fallBack()) return this.initialize(probe, probeError);
        throw error;
      case "probeAgain":
        return this.probe(true);
      case "failVersions":
        throw noCommonVersion([result!.protocolVersion], LEGACY_VERSIONS);
      case "reportProbe":
        throw probeError;
      case "report":
        throw error;
    }
  }

  /** If the URL is no event stream either, the POST's failure says more than this one. */
  private async fallBack(): Promise<boolean> {
    try {
      return (await this.rpc.wire.fallBack?.()) ?? false;
    } catch (error) {
      if ((error as McpError).kind === "blocked") throw error;
      return false;
    }
  }

  private async send<Result>(
    operation: Operation<Result>,
    params: Params,
    link: Link,
    handshake: Attempt["handshake"],
    timeoutOption: TimeoutOption,
  ): Promise<Result> {
    const { method } = operation;
    const timeoutMs = this.settings[timeoutOption];
    const raw = await this.rpc.request({ link, method, params, handshake, timeoutMs, timeoutOption, call: PLAIN_CALL });
    actionFor(operation, raw);
    return decode(method, operation.read, raw);
  }
}

/** The versions that an unsupported-version error lists. */
function supportedVersions(error: unknown): string[] | undefined {
  if (!(error instanceof McpError) || classifyErrorCode(error.code ?? 0) !== "unsupportedVersion") return undefined;
  try {
    return readUnsupportedVersionData(error.data, "data").supported;
  } catch {
    return undefined;
  }
}

function probeReply(failure: unknown, isHttp: boolean): ProbeReply {
  if (failure instanceof Lost) {
    if (!isHttp) return "exit";
    return failure.loss === "unsent" ? "unreachable" : "other";
  }
  const { kind, code } = failure as McpError;
  if (kind === "rpc") return classifyErrorCode(code!) === "modernOnly" ? "modernError" : "other";
  if (kind === "auth") return "unauthorized";
  if (kind === "timeout") return "silence";
  return kind === "connect" || kind === "invalid_response" ? "other" : "unreachable";
}

function overlap(versions: string[]): ProbeOverlap {
  if (versions.includes(MODERN_VERSION)) return "modern";
  return versions.some((version) => LEGACY_VERSIONS.includes(version)) ? "legacy" : "none";
}

function handshakeProbe(reply: ProbeReply): HandshakeProbe {
  if (reply === "silence") return "silent";
  return reply === "unauthorized" ? "unauthorized" : "answered";
}

function handshakeReply(result: InitializeResult | undefined, error: unknown): HandshakeReply {
  if (result) return LEGACY_VERSIONS.includes(result.protocolVersion) ? "accepted" : "foreignVersion";
  if (supportedVersions(error)?.includes(MODERN_VERSION)) return "wantsModern";
  const { kind, status = 0 } = error as McpError;
  if (kind === "rpc") return "refused";
  return classifyPostStatus(status) === "noEndpoint" ? "noEndpoint" : "other";
}

function modernServer(result: DiscoverResult | undefined): Server {
  return {
    era: "modern",
    protocolVersion: MODERN_VERSION,
    info: result?._meta?.["io.modelcontextprotocol/serverInfo"],
    capabilities: result?.capabilities,
    instructions: result?.instructions,
  };
}

function noCommonVersion(theirs: readonly string[], ours: readonly string[]): McpError {
  return messages.noCommonVersion(theirs.join(", "), ours.join(", "));
}
