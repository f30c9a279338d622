import { loadCases } from "../../conformance/runner/cases.ts";
import { Protocol } from "../../servers/reference/kit/index.ts";
import { CommandError } from "../output.ts";
import { runCases, type RunOptions } from "../run-cases.ts";

export async function run({ filter = "", ...options }: RunOptions & { filter?: string }): Promise<void> {
  const cases = loadCases().filter(({ title }) => title.includes(filter));
  if (cases.length === 0) throw new CommandError("config", `no case has "${filter}" in its name`);
  await runCases(cases, new Protocol(), options);
}
