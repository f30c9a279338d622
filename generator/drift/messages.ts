/** Compares the published requests, notifications and errors with the spec's tables, which stand for them. */
import { type Era, inEra } from "../../spec/loader/format.ts";
import type { Spec } from "../../spec/loader/load.ts";
import type { Comparer, Difference } from "./compare.ts";
import { nameOf, Shaper } from "./shape.ts";

interface Entry {
  method: string;
  params: string;
  result?: string;
  interim?: string[];
  eras?: Era[];
  extension?: string;
}

export interface Sides {
  spec: Spec;
  era: Era;
  extension: string | undefined;
  theirs: Shaper;
  comparer: Comparer;
}

export function compareMessages(sides: Sides): Difference[] {
  const { spec, era, extension, theirs } = sides;
  const serverRequests = Object.values(spec.serverRequests).map((entry): Entry => ({ ...entry, eras: ["legacy"] }));
  const entries: Entry[] = [...Object.values(spec.operations), ...Object.values(spec.notifications), ...serverRequests];
  const wanted = entries.filter((entry) => inEra(entry.eras, era) && entry.extension === extension);
  const peek = new Shaper(theirs.definitions);
  const unmatched = new Set(wanted);
  const found: Difference[] = [];

  for (const name of Object.keys(theirs.definitions)) {
    const { properties } = peek.shape({ $ref: name });
    for (const entry of wanted.filter(({ method }) => method === properties.method?.const)) {
      unmatched.delete(entry);
      found.push(...compareEntry(sides, entry, name));
    }
    found.push(...compareError(sides, peek, name));
  }
  return [...found, ...[...unmatched].map(({ method }) => ({ at: method, problem: "the method is only here" }))];
}

function compareEntry({ theirs, comparer }: Sides, entry: Entry, name: string): Difference[] {
  const { params = {} } = theirs.shape({ $ref: name }).properties;
  const found = comparer.compare({ $ref: entry.params }, params, `${name}.params`);
  if (entry.result === undefined) return found;

  const result = name.replace(/Request$/, "Result");
  const published = result in theirs.definitions ? result : "EmptyResult";
  found.push(...comparer.compare({ $ref: entry.result }, { $ref: published }, published));
  const response = `${result}Response`;
  if (response in theirs.definitions) {
    const branches = theirs.shape({ $ref: response }).properties.result!.anyOf ?? [];
    const takesInput = branches.some((branch) => nameOf(branch) === "InputRequiredResult");
    if (takesInput !== (entry.interim?.includes("input_required") ?? false)) {
      found.push({ at: response, problem: `input_required is only allowed ${takesInput ? "there" : "here"}` });
    }
  }
  return found;
}

/** A published error is an object with a constant code, alone or inside a response. */
function compareError({ spec, era, theirs, comparer }: Sides, peek: Shaper, name: string): Difference[] {
  const outer = peek.shape({ $ref: name });
  const { code, data } = (outer.properties.error ? peek.shape(outer.properties.error) : outer).properties;
  if (typeof code?.const !== "number") return [];
  theirs.reached.add(name);
  const entry = Object.values(spec.rpcCodes).find((known) => known.code === code.const && inEra(known.eras, era));
  if (!entry) return [{ at: name, problem: `the code ${code.const} is only there` }];
  return comparer.compare(entry.data === undefined ? {} : { $ref: entry.data }, data ?? {}, `${name}.data`);
}
