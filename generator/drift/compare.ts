import type { Schema } from "../../spec/loader/format.ts";
import { nameOf, type Shaper } from "./shape.ts";

export interface Difference {
  /** The place in the published schema, from the nearest definition: `Tool.icons[]`. */
  at: string;
  problem: string;
}

/** Walks one of our types and a published one side by side. */
export class Comparer {
  constructor(
    private readonly ours: Shaper,
    private readonly theirs: Shaper,
    /** For each published definition that has a type of ours, that type. Each such pair is compared on its own. */
    private readonly counterparts: Map<string, string>,
  ) {}

  compare(ourSchema: Schema, theirSchema: Schema, place: string): Difference[] {
    const ours = this.ours.shape(ourSchema);
    let theirs = this.theirs.shape(theirSchema);
    const at = theirs.name ?? place;
    if (theirs.branches.length > 0 && ours.facets.type === "object") {
      theirs = this.theirs.shape(this.theirs.fold(theirs.branches));
    }
    const found: Difference[] = [];
    const differ = (where: string, what: string, here: unknown, published: unknown): void => {
      if (here !== published)
        found.push({ at: where, problem: `${what} is ${here || "none"} here, ${published || "none"} there` });
    };

    for (const facet of Object.keys({ ...ours.facets, ...theirs.facets })) {
      differ(at, facet, ours.facets[facet], theirs.facets[facet]);
    }
    for (const key of Object.keys({ ...ours.properties, ...theirs.properties })) {
      const presence = ({ properties, required }: typeof ours): string =>
        key in properties ? (required.includes(key) ? "required" : "optional") : "absent";
      differ(`${at}.${key}`, "the member", presence(ours), presence(theirs));
      found.push(...this.descend(ours.properties[key], theirs.properties[key], `${at}.${key}`));
    }
    for (const [key, suffix] of [
      ["items", "[]"],
      ["values", ".*"],
    ] as const) {
      differ(at + suffix, "the schema", ours[key] && "given", theirs[key] && "given");
      found.push(...this.descend(ours[key], theirs[key], at + suffix));
    }
    return [...found, ...this.compareBranches(ours.branches, theirs.branches, at)];
  }

  private descend(ours: Schema | undefined, theirs: Schema | undefined, place: string): Difference[] {
    if (!ours || !theirs) return [];
    const name = nameOf(theirs);
    const isPair = name !== undefined && ours.$ref !== undefined && this.counterparts.get(name) === ours.$ref;
    return isPair ? [] : this.compare(ours, theirs, place);
  }

  /** The order of a union's branches does not matter, so each needs some equal on the other side. */
  private compareBranches(ours: Schema[], theirs: Schema[], at: string): Difference[] {
    const areEqual = (our: Schema, their: Schema): boolean => this.descend(our, their, at).length === 0;
    const describe = (branch: Schema): string => nameOf(branch) ?? JSON.stringify(branch.type);
    const onlyHere = ours.filter((our) => !theirs.some((their) => areEqual(our, their)));
    const onlyThere = theirs.filter((their) => !ours.some((our) => areEqual(our, their)));
    return [
      ...onlyHere.map((branch) => ({ at, problem: `the branch ${describe(branch)} is only here` })),
      ...onlyThere.map((branch) => ({ at, problem: `the branch ${describe(branch)} is only there` })),
    ];
  }
}
