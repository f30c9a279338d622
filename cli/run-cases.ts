import type { Case } from "../conformance/runner/cases.ts";
import { describeFailure, featureTable, summary } from "../conformance/runner/report.ts";
import { runSuite, type Verdict } from "../conformance/runner/suite.ts";
import type { Protocol } from "../servers/reference/kit/index.ts";
import { Workspace } from "../toolchains/workspace.ts";
import { CommandError, printTable } from "./output.ts";

/** Runs the cases in each language, prints the failures and the table, and throws if any failed. */
export async function runCases(languages: string[], cases: Case[], protocol: Protocol): Promise<void> {
  const verdicts: Verdict[] = [];
  for (const language of languages) {
    const own = await runSuite(language, await new Workspace(language).drivers(), cases, protocol);
    console.error(`${language} (local processes): ${summary(own)}`);
    verdicts.push(...own);
  }
  const failed = verdicts.filter(({ status }) => status === "failed");
  for (const verdict of failed) console.log(`${describeFailure(verdict)}\n`);
  printTable(featureTable(verdicts));
  console.log(`\n${summary(verdicts)}`);
  if (failed.length > 0) throw new CommandError("conformance", `${failed.length} of ${verdicts.length} cases failed`);
}
