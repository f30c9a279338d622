import type { FactSpec, FactValue, RuleSpec } from "../../spec/loader/format.ts";
import type { Spec } from "../../spec/loader/load.ts";
import type { Choice, Classifier, Decision, Fact, Model, Rule } from "./model.ts";
import { pascal } from "./names.ts";

/** Every value that a fact can have. */
export function domainOf(spec: Spec, fact: FactSpec): FactValue[] {
  if (fact.classifier === undefined) return fact.values ?? [true, false];
  const { cases, otherwise } = spec.classifiers[fact.classifier]!;
  return [...Object.keys(cases), otherwise];
}

export function buildDecisions(spec: Spec): Pick<Model, "choices" | "classifiers" | "decisions"> {
  const choices: Choice[] = [];

  const classifiers = Object.entries(spec.classifiers).map(([name, classifier]): Classifier => {
    const { description: doc, otherwise } = classifier;
    const cases = Object.entries(classifier.cases).map(([label, values]) => ({ name: label, values }));
    choices.push({ name, doc, values: domainOf(spec, { classifier: name }) as string[] });
    const kind = typeof cases[0]!.values[0] === "number" ? "integer" : "string";
    return { name, doc, input: { kind }, cases, otherwise };
  });

  const decisions = Object.entries(spec.decisions).map(([name, table]): Decision => {
    const facts = Object.entries(table.facts).map(([factName, fact]): Fact => {
      const doc = fact.description ?? spec.classifiers[fact.classifier!]!.description;
      if (!fact.values) return { name: factName, doc, choice: fact.classifier };
      const choice = pascal(name) + pascal(factName);
      choices.push({ name: choice, doc, values: fact.values });
      return { name: factName, doc, choice };
    });
    const rules = table.rules.map((rule) => buildRule(rule, facts));
    const actions = `${pascal(name)}Action`;
    choices.push({ name: actions, doc: table.description, values: [...new Set(rules.map((rule) => rule.action))] });
    return { name, doc: table.description, facts, actions, rules: rules.slice(0, -1), otherwise: rules.at(-1)! };
  });

  return { choices, classifiers, decisions };
}

function buildRule(rule: RuleSpec, facts: Fact[]): Rule {
  const conditions = Object.entries(rule.when).map(([name, wanted]) => {
    const fact = facts.find((candidate) => candidate.name === name)!;
    return typeof wanted === "boolean" ? { fact, values: [], is: wanted } : { fact, values: [wanted].flat() };
  });
  return { conditions, action: rule.then, why: rule.why };
}
