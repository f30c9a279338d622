import { publishedExamples } from "../../conformance/runner/published.ts";
import { Protocol } from "../../servers/reference/kit/index.ts";
import { runCases } from "../run-cases.ts";

export function run(directory: string, { lang }: { lang: string[] }): Promise<void> {
  const protocol = new Protocol();
  return runCases(publishedExamples(protocol.spec, directory), protocol, { lang });
}
