import { writeFileSync } from "node:fs";
import { relative } from "node:path";
import { PAGE, requirementsPage } from "../../conformance/requirements/page.ts";
import { loadCases } from "../../conformance/runner/cases.ts";

export async function run(): Promise<void> {
  writeFileSync(PAGE, requirementsPage(loadCases()));
  console.log(`wrote ${relative(process.cwd(), PAGE)}`);
}
