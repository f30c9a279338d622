import { type Era, inEra, type OperationSpec } from "../../../spec/loader/format.ts";
import { loadSpec, type Spec } from "../../../spec/loader/load.ts";
import { createWireValidator, type WireValidator } from "../../../spec/loader/validator.ts";

export const META = {
  version: "io.modelcontextprotocol/protocolVersion",
  capabilities: "io.modelcontextprotocol/clientCapabilities",
  logLevel: "io.modelcontextprotocol/logLevel",
  subscriptionId: "io.modelcontextprotocol/subscriptionId",
  serverInfo: "io.modelcontextprotocol/serverInfo",
} as const;

/** A failure that is meant for the client. Any other throw reaches it only as a generic internal error. */
export class RpcError extends Error {
  constructor(
    readonly code: number,
    message: string,
    readonly data?: unknown,
  ) {
    super(message);
  }
}

/** The spec as a server looks things up in it. Servers can share one. */
export class Protocol {
  readonly validate: WireValidator;
  readonly modernVersion: string;
  readonly legacyVersions: string[];
  readonly logLevels: string[];

  constructor(readonly spec: Spec = loadSpec()) {
    this.validate = createWireValidator(spec);
    this.modernVersion = this.text("modernVersion");
    this.legacyVersions = spec.constants.legacyVersions!.value as string[];
    this.logLevels = spec.$defs.LoggingLevel!.enum!;
  }

  /** A string from `constants.yaml`. */
  text(name: string): string {
    return this.spec.constants[name]!.value as string;
  }

  code(name: string): number {
    return this.spec.rpcCodes[name]!.code;
  }

  error(codeName: string, message: string, data?: unknown): RpcError {
    return new RpcError(this.code(codeName), message, data);
  }

  operation(method: string, era: Era): OperationSpec | undefined {
    return Object.values(this.spec.operations).find((entry) => entry.method === method && inEra(entry.eras, era));
  }

  notification(name: string): string {
    return this.spec.notifications[name]!.method;
  }
}
