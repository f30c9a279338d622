import { mkdirSync } from "node:fs";
import { writeReports } from "../conformance/reports/files.ts";
import { describeFailure, featureTable, summary } from "../conformance/reports/text.ts";
import type { Case } from "../conformance/runner/cases.ts";
import { runSuite, type Verdict } from "../conformance/runner/suite.ts";
import type { Protocol } from "../servers/reference/kit/index.ts";
import type { Command } from "../toolchains/toolchain.ts";
import { Workspace } from "../toolchains/workspace.ts";
import { CommandError, printTable, showStatus } from "./output.ts";

export interface RunOptions {
  lang: string[];
  /** A shell command for a driver of the user's, which runs in place of the languages. */
  driver?: string;
  /** The folder for the report files. */
  report?: string;
}

/** Runs the cases in each language, prints the failures and the table, and throws if any failed. */
export async function runCases(cases: Case[], protocol: Protocol, { lang, driver, report }: RunOptions): Promise<void> {
  // A folder that cannot be made should fail before the run.
  if (report !== undefined) mkdirSync(report, { recursive: true });
  const verdicts: Verdict[] = [];
  for (const language of driver === undefined ? lang : ["driver"]) {
    const drivers = driver === undefined ? await new Workspace(language).drivers() : ownDriver(driver);
    const total = cases.length * Object.keys(drivers).length;
    const own = await runSuite(language, drivers, cases, protocol, (soFar) =>
      showStatus(`${language}: ${soFar.length} of ${total}, ${summary(soFar)}`),
    );
    showStatus("");
    console.error(`${language} (local processes): ${summary(own)}`);
    verdicts.push(...own);
  }
  if (report !== undefined) writeReports(report, verdicts);
  const failed = verdicts.filter(({ status }) => status === "failed");
  for (const verdict of failed) console.log(`${describeFailure(verdict)}\n`);
  printTable(featureTable(verdicts));
  console.log(`\n${summary(verdicts)}`);
  if (failed.length > 0) throw new CommandError("conformance", `${failed.length} of ${verdicts.length} cases failed`);
}

function ownDriver(command: string): Record<string, Command> {
  return { driver: { command: "sh", args: ["-c", command] } };
}
