import { type BenchOptions, runBench } from "../../bench/bench.ts";
import { printTable } from "../output.ts";

export async function run({ lang, ...options }: BenchOptions & { lang: string[] }): Promise<void> {
  const rows = (await runBench(lang, options)).map(({ language, workload, ours, peer }) => [
    language,
    workload,
    ours.name,
    ours.cpuMicros.toFixed(1),
    ours.callsPerSecond.toFixed(0),
    `${peer.name} (${peer.era})`,
    peer.cpuMicros.toFixed(1),
    peer.callsPerSecond.toFixed(0),
    `${(peer.cpuMicros / ours.cpuMicros).toFixed(2)}x`,
  ]);
  printTable([
    ["language", "echo over", "ours", "CPU µs", "calls/s", "best peer", "CPU µs", "calls/s", "ratio"],
    ...rows,
  ]);
}
