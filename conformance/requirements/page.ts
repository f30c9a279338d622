/** Checks the map from the specifications' requirements to cases, and writes it as a page. */
import { fileURLToPath } from "node:url";
import type { Era } from "../../spec/loader/format.ts";
import { compileFormat, SourceFile } from "../../spec/loader/source.ts";
import type { Case } from "../runner/cases.ts";

export const PAGE = fileURLToPath(new URL("../../docs/requirements.md", import.meta.url));
const MAP = fileURLToPath(new URL("requirements.yaml", import.meta.url));

interface Requirement {
  rule: string;
  level: "MUST" | "SHOULD";
  era?: Era;
  /** `feature/name` */
  cases?: string[];
  reason?: string;
}

interface Topic {
  title: string;
  source: string;
  requirements: Requirement[];
}

/** Throws if an entry names a case that does not exist. */
export function requirementsPage(cases: Case[]): string {
  const source = new SourceFile(MAP);
  source.validate(compileFormat(new URL("format.yaml", import.meta.url)));
  const { topics } = source.value as { topics: Topic[] };
  const known = new Set(cases.map(({ feature, spec }) => `${feature}/${spec.name}`));
  for (const [topicIndex, { requirements }] of topics.entries()) {
    for (const [index, { cases: names = [] }] of requirements.entries()) {
      const gone = names.find((name) => !known.has(name));
      if (gone === undefined) continue;
      throw source.error(["topics", topicIndex, "requirements", index, "cases"], `there is no case "${gone}"`);
    }
  }
  return [introduction(topics), ...topics.map(section)].join("\n");
}

function introduction(topics: Topic[]): string {
  const all = topics.flatMap(({ requirements }) => requirements);
  const tested = all.filter(({ cases }) => cases).length;
  return `# Requirements

What 2026-07-28, 2025-11-25 and Tasks v2 ask of a client, authorization aside. Related sentences share a row, which has
the strongest of their levels. Of ${all.length} rows, ${tested} have cases and ${all.length - tested} only a reason.

\`pnpm sextet requirements\` writes this page from
[\`requirements.yaml\`](../conformance/requirements/requirements.yaml). The tests fail if it is out of date, or if a case
that it names is gone.
`;
}

function section({ title, source, requirements }: Topic): string {
  const rows = requirements.map(({ rule, level, era = "both", cases = [], reason }) => {
    const answers = [...cases.map(caseLink), ...(reason ? [reason] : [])];
    return `| ${level} | ${era} | ${rule} | ${answers.join("<br>")} |`;
  });
  const header = ["| Level | Era | Requirement | Cases or reason |", "| --- | --- | --- | --- |"];
  return [`## ${title}`, "", `From ${source}.`, "", ...header, ...rows, ""].join("\n");
}

function caseLink(name: string): string {
  const [feature] = name.split("/");
  return `[${name}](../conformance/cases/${feature}.yaml)`;
}
