import { loadCheckedSpec } from "../../generator/check/check.ts";
import { checkDrift } from "../../generator/drift/drift.ts";
import { CommandError } from "../output.ts";

export async function run(directory: string): Promise<void> {
  const reports = checkDrift(loadCheckedSpec(), directory);
  for (const { schema, definitions, errata, drift } of reports) {
    console.log(
      `${schema}: ${definitions} definitions, ${errata.length} explained differences, ${drift.length} others`,
    );
    for (const reason of new Set(errata.map((erratum) => erratum.reason))) {
      const places = new Set(errata.filter((erratum) => erratum.reason === reason).map(({ at }) => at));
      console.log(`  erratum at ${[...places].join(", ")}: ${reason}`);
    }
    for (const { at, problem } of drift) console.log(`  DRIFT at ${at}: ${problem}`);
  }
  const count = reports.flatMap(({ drift }) => drift).length;
  if (count > 0)
    throw new CommandError("drift", `the spec (here) and the published schemas (there) differ in ${count} places`);
}
