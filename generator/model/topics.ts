import type { Spec } from "../../spec/loader/load.ts";
import type { NamedType, Topic } from "./model.ts";
import { dependencies } from "./types.ts";

/** Groups the types by the file that defines them, in an order that needs no forward declarations. */
export function buildTopics(spec: Spec, types: Map<string, NamedType>): Topic[] {
  const topicOf = new Map(spec.topics.flatMap((topic) => topic.types.map((name) => [name, topic.name] as const)));
  const topics = new Map<string, Topic>();
  for (const topic of spec.topics) {
    const own = topic.types.filter((name) => types.has(name));
    if (own.length === 0) continue;
    const uses = (name: string): string[] => dependencies(types.get(name)!);
    const foreign = [...new Set(own.flatMap(uses))].filter((name) => !own.includes(name)).sort();
    const imported = [...new Set(foreign.map((name) => topicOf.get(name)!))].sort();
    topics.set(topic.name, {
      name: topic.name,
      doc: topic.description,
      types: dependenciesFirst(own, uses).map((name) => types.get(name)!),
      imports: imported.map((name) => ({ topic: name, names: foreign.filter((type) => topicOf.get(type) === name) })),
    });
  }
  const order = dependenciesFirst([...topics.keys()], (name) => topics.get(name)!.imports.map(({ topic }) => topic));
  for (const [position, name] of order.entries()) {
    const later = topics.get(name)!.imports.find(({ topic }) => order.indexOf(topic) > position);
    if (later) {
      const cause = `the topics ${name} and ${later.topic} depend on each other; move this type to a third file`;
      throw spec.error(["$defs", later.names[0]!], cause);
    }
  }
  return order.map((name) => topics.get(name)!);
}

function dependenciesFirst(names: string[], uses: (name: string) => string[]): string[] {
  const waiting = new Set(names);
  const ordered: string[] = [];
  const visit = (name: string): void => {
    if (!waiting.delete(name)) return;
    uses(name).forEach(visit);
    ordered.push(name);
  };
  names.forEach(visit);
  return ordered;
}
