import type { Era } from "../spec/loader/format.ts";
import { type Contestant, loadToolchain } from "../toolchains/toolchain.ts";
import { Workspace } from "../toolchains/workspace.ts";
import { measure, type Sample, type Workload, WORKLOADS } from "./measure.ts";

export interface BenchOptions {
  calls: number;
  rounds: number;
}

export interface Entry extends Sample {
  name: string;
  era: Era;
}

export interface Comparison {
  language: string;
  workload: Workload;
  ours: Entry;
  /** The peer, in the era, that used the least CPU. */
  peer: Entry;
}

/** Builds everything first, so that no compiler runs beside a measurement. */
export async function runBench(languages: string[], options: BenchOptions): Promise<Comparison[]> {
  const fields = new Map<string, Contestant[]>();
  for (const language of languages) fields.set(language, await contestants(language));
  const comparisons: Comparison[] = [];
  for (const [language, field] of fields) {
    for (const workload of WORKLOADS) comparisons.push(...(await compare(language, field, workload, options)));
  }
  return comparisons;
}

async function contestants(language: string): Promise<Contestant[]> {
  const workspace = new Workspace(language);
  await workspace.drivers();
  console.error(`building the ${language} benchmark`);
  const toolchain = await loadToolchain(language);
  const own = await toolchain.buildBench(workspace.folders);
  const borrowed = toolchain.baseline === undefined ? [] : await contestants(toolchain.baseline);
  return [...own, ...borrowed.filter(({ role }) => role === "peer")];
}

async function compare(
  language: string,
  field: Contestant[],
  workload: Workload,
  options: BenchOptions,
): Promise<Comparison[]> {
  const runs = field.flatMap((contestant) =>
    contestant.eras.map((era) => ({ contestant, era, samples: [] as Sample[] })),
  );
  // Taking turns spreads any drift of the machine over all of them.
  for (let round = 0; round < options.rounds; round += 1) {
    for (const { contestant, era, samples } of runs) {
      const sample = await measure(contestant, era, workload, options.calls);
      console.error(`${language} ${workload} ${contestant.name} (${era}): ${sample.cpuMicros.toFixed(1)} µs`);
      samples.push(sample);
    }
  }
  const entries = (role: Contestant["role"]): Entry[] =>
    runs
      .filter(({ contestant }) => contestant.role === role)
      .map(({ contestant, era, samples }) => ({ name: contestant.name, era, ...byCpu(samples)[samples.length >> 1]! }));
  const peer = byCpu(entries("peer"))[0]!;
  return entries("ours").map((ours) => ({ language, workload, ours, peer }));
}

function byCpu<Item extends Sample>(items: Item[]): Item[] {
  return items.toSorted((left, right) => left.cpuMicros - right.cpuMicros);
}
