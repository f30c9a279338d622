import type { DecisionSpec, FactValue, RuleSpec } from "../../spec/loader/format.ts";
import type { Spec } from "../../spec/loader/load.ts";
import type { Path } from "../../spec/loader/source.ts";
import { domainOf } from "../model/decisions.ts";
import { requireDistinct, requireKnown } from "./references.ts";

type Situation = Record<string, FactValue>;

export function checkDecisions(spec: Spec): void {
  for (const [name, { cases }] of Object.entries(spec.classifiers)) {
    const path = ["classifiers", name, "cases"];
    if (new Set(Object.values(cases).flatMap((values) => values.map((value) => typeof value))).size > 1) {
      throw spec.error(path, "the values must be all strings or all integers");
    }
    const entries = Object.entries(cases).flatMap(([label, values]) =>
      values.map((value) => ({ name: `${value}`, path: [...path, label] })),
    );
    requireDistinct(spec, "value", entries);
  }
  for (const [name, table] of Object.entries(spec.decisions)) {
    checkVocabulary(spec, ["decisions", name], table);
    checkCoverage(spec, ["decisions", name], table);
  }
}

function checkVocabulary(spec: Spec, path: Path, { facts, rules }: DecisionSpec): void {
  for (const [name, { classifier, description }] of Object.entries(facts)) {
    const at = [...path, "facts", name];
    if (classifier !== undefined) requireKnown(spec, at, "classifier", classifier, Object.keys(spec.classifiers));
    else if (description === undefined) throw spec.error(at, "a fact needs a description or a classifier");
  }
  for (const [index, { when }] of rules.entries()) {
    for (const [name, wanted] of Object.entries(when)) {
      const at = [...path, "rules", index, "when", name];
      requireKnown(spec, at, "fact", name, Object.keys(facts));
      const domain = domainOf(spec, facts[name]!);
      const stray = [wanted].flat().find((value) => !domain.includes(value));
      if (stray !== undefined) throw spec.error(at, `${JSON.stringify(stray)} is not one of ${domain.join(", ")}`);
    }
  }
}

/** Every situation needs a row, and every row a situation. */
function checkCoverage(spec: Spec, path: Path, { facts, rules }: DecisionSpec): void {
  let situations: Situation[] = [{}];
  for (const [name, fact] of Object.entries(facts)) {
    situations = situations.flatMap((rest) => domainOf(spec, fact).map((value) => ({ ...rest, [name]: value })));
  }
  const reached = new Set<number>();
  for (const situation of situations) {
    const index = rules.findIndex((rule) => applies(rule, situation));
    if (index === -1) throw spec.error([...path, "rules"], `no row covers ${JSON.stringify(situation)}`);
    reached.add(index);
  }
  const dead = rules.findIndex((_, index) => !reached.has(index));
  if (dead !== -1) throw spec.error([...path, "rules", dead], "this row is dead: earlier rows take all its situations");
}

function applies(rule: RuleSpec, situation: Situation): boolean {
  return Object.entries(rule.when).every(([name, wanted]) => [wanted].flat().includes(situation[name]!));
}
