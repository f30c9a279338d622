import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type JsonObject, parseJson, stringifyJson } from "../../servers/reference/kit/json.ts";
import { type Era, ERAS } from "../../spec/loader/format.ts";
import { compileFormat, SourceFile } from "../../spec/loader/source.ts";

export const CASES_DIR = fileURLToPath(new URL("../cases", import.meta.url));
export type Transport = "stdio" | "http" | "sse" | "websocket" | "custom";
const DEFAULT_TRANSPORTS: Transport[] = ["stdio", "http"];

export interface HttpScript {
  status: number;
  headers?: Record<string, string>;
  body?: unknown;
  open?: true;
}

export interface Step {
  connect?: true;
  call?: string;
  cancel?: true;
  answer?: unknown;
  refuse?: string;
  reconnect?: true;
  close?: true;
  roundTrip?: string;
  expandTemplate?: string;
  params?: JsonObject;
  options?: JsonObject;
  value?: unknown;

  expect?: string;
  message?: JsonObject;
  headers?: JsonObject;
  path?: unknown;
  hold?: true;

  serve?: true;
  reply?: unknown;
  error?: unknown;
  send?: unknown;
  http?: HttpScript;
  write?: (string | { hex: string })[];
  end?: true;
  drop?: true;
  stderr?: string;
  exit?: number;
  stopListening?: true;
  pause?: number;

  returns?: unknown;
  fails?: JsonObject;
  progress?: unknown;
  event?: JsonObject;
  disconnected?: true;
  child?: JsonObject;
  connections?: number;
  proxied?: true;
  keep?: Record<string, string>;

  as?: string;
  of?: string;
  only?: { era?: Era; transport?: Transport | Transport[] };
  times?: number;
  steps?: Step[];
}

export interface CaseSpec {
  name: string;
  eras?: Era[];
  transports?: Transport[];
  offline?: true;
  needs?: string;
  mustFail?: string;
  lacks?: string;
  server?: {
    eras?: Era[];
    pageSize?: number;
    ttlMs?: number;
    pollIntervalMs?: number;
    alwaysStream?: boolean;
    tls?: boolean;
    clientCertificates?: boolean;
    proxy?: boolean;
    stubborn?: boolean;
  };
  endpoint?: JsonObject;
  options?: JsonObject;
  callbacks?: string[];
  handlers?: string[];
  allow?: string[];
  watch?: string[];
  steps: Step[];
}

export interface PlacedStep {
  step: Step;
  /** `file:line:column` */
  place: string;
  /** The round of the enclosing `times`, from 1. */
  round: number;
}

/** A case in one era on one transport. */
export interface Case {
  feature: string;
  /** `feature/name [era, transport]` */
  title: string;
  spec: CaseSpec;
  era: Era;
  transport: Transport;
  steps: PlacedStep[];
}

export function loadCases(directory = CASES_DIR): Case[] {
  const format = compileFormat(new URL("case-format.yaml", import.meta.url));
  const files = readdirSync(directory).filter((name) => name.endsWith(".yaml"));
  return files.sort().flatMap((name) => {
    const source = new SourceFile(join(directory, name), { intAsBigInt: true });
    // Through JSON, integers become what the wire's parser makes of them.
    const file = parseJson(stringifyJson(source.value)) as { cases: CaseSpec[] };
    source.validate(format, file);
    return file.cases.flatMap((spec, index) => expand(basename(name, ".yaml"), spec, source, index));
  });
}

function expand(feature: string, spec: CaseSpec, source: SourceFile, index: number): Case[] {
  const variants = (spec.eras ?? ERAS).flatMap((era) =>
    (spec.transports ?? DEFAULT_TRANSPORTS).map((transport) => ({ era, transport })),
  );
  // HTTP+SSE is older than the modern era.
  const possible = variants.filter(({ era, transport }) => era === "legacy" || transport !== "sse");
  return possible.slice(0, spec.offline ? 1 : undefined).map(({ era, transport }) => {
    const unroll = (steps: Step[], path: (string | number)[], round: number): PlacedStep[] =>
      steps.flatMap((step, position) => {
        if ((step.only?.era ?? era) !== era || ![step.only?.transport ?? transport].flat().includes(transport))
          return [];
        const at = [...path, "steps", position];
        if (!step.steps) return [{ step, place: source.place(at), round }];
        return Array.from({ length: step.times! }, (_, turn) => unroll(step.steps!, at, turn + 1)).flat();
      });
    const title = `${feature}/${spec.name}${spec.offline ? "" : ` [${era}, ${transport}]`}`;
    return { feature, title, spec, era, transport, steps: unroll(spec.steps, ["cases", index], 1) };
  });
}
