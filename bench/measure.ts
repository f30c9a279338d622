import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import type { Era } from "../spec/loader/format.ts";
import { BuildError, type Contestant } from "../toolchains/toolchain.ts";

export const WORKLOADS = ["stdio", "http"] as const;
export type Workload = (typeof WORKLOADS)[number];

export interface Sample {
  cpuMicros: number;
  callsPerSecond: number;
}

const SERVER = fileURLToPath(new URL("canned-server.js", import.meta.url));
const TEXT = 'Echo this: "quoted", a tab\t, and 64 bytes or so of plain text.';
const RUN_LIMIT_MS = 300_000;

/** Runs one contestant once, against a server of its own. It makes `calls` calls to warm up, and as many again. */
export async function measure(
  { name, command }: Contestant,
  era: Era,
  workload: Workload,
  calls: number,
): Promise<Sample> {
  const server = workload === "http" ? execa(process.execPath, [SERVER, era, "http"], { reject: false }) : undefined;
  try {
    const target = server ? [`${await once(server.stdout, "data")}`.trim()] : [process.execPath, SERVER, era, "stdio"];
    const args = [...command.args, era, `${calls}`, `${calls}`, TEXT, ...target];
    const result = await execa(command.command, args, { env: command.env, timeout: RUN_LIMIT_MS, reject: false });
    if (result.failed) throw new BuildError(`${name} failed on ${workload}: ${result.message}`);
    const { cpuSeconds, wallSeconds } = JSON.parse(result.stdout.split("\n").at(-1)!);
    return { cpuMicros: (cpuSeconds / calls) * 1e6, callsPerSecond: calls / wallSeconds };
  } finally {
    server?.kill();
    await server;
  }
}
