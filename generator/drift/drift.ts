/** Projects the spec to each published schema, and lists where the two differ. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Era } from "../../spec/loader/format.ts";
import type { Spec } from "../../spec/loader/load.ts";
import { projectSchema } from "../../spec/loader/project.ts";
import { InputError } from "../../spec/loader/source.ts";
import { Comparer, type Difference } from "./compare.ts";
import { compareMessages } from "./messages.ts";
import { type Definitions, Shaper } from "./shape.ts";

export interface DriftReport {
  /** The folder of the published schema. */
  schema: string;
  definitions: number;
  /** The differences that an erratum explains. */
  errata: (Difference & { reason: string })[];
  drift: Difference[];
}

interface Published {
  schema: string;
  era: Era;
  extension?: string;
}

export function checkDrift(spec: Spec, directory: string): DriftReport[] {
  const extensions = new Set(Object.values(spec.$defs).flatMap((schema) => schema["x-extension"] ?? []));
  const published: Published[] = [
    { schema: `${spec.constants.legacyVersion!.value}`, era: "legacy" },
    { schema: `${spec.constants.modernVersion!.value}`, era: "modern" },
    ...[...extensions].map((extension): Published => ({ schema: extension, era: "modern", extension })),
  ];
  return published.map((target) => {
    const definitions = readDefinitions(join(directory, target.schema, "schema.json"));
    const differences = findDifferences(spec, target, definitions);
    return {
      schema: target.schema,
      definitions: Object.keys(definitions).length,
      ...explain(spec, target, differences),
    };
  });
}

function readDefinitions(path: string): Definitions {
  try {
    const { $defs } = JSON.parse(new TextDecoder().decode(readFileSync(path)));
    if (typeof $defs !== "object") throw new Error("it has no $defs");
    return $defs;
  } catch (error) {
    throw new InputError(`cannot read the schema ${path}: ${(error as Error).message}`);
  }
}

function findDifferences(spec: Spec, { era, extension }: Published, definitions: Definitions): Difference[] {
  const ours = new Shaper(projectSchema(spec, { era, extensions: extension !== undefined }));
  const theirs = new Shaper(definitions);
  const counterparts = new Map<string, string>();
  for (const name of Object.keys(ours.definitions)) {
    const { "x-upstream": upstream = name } = spec.$defs[name]!;
    if (upstream !== null && upstream in definitions) counterparts.set(upstream, name);
  }
  const comparer = new Comparer(ours, theirs, counterparts);
  const found = [
    ...[...counterparts].flatMap(([upstream, name]) => comparer.compare({ $ref: name }, { $ref: upstream }, upstream)),
    ...compareMessages({ spec, era, extension, theirs, comparer }),
  ];

  const unmodelled = Object.values(spec.unmodelled).flatMap(({ names }) => names);
  const onlyThere = Object.keys(definitions).filter((name) => !theirs.reached.has(name) && !unmodelled.includes(name));
  const onlyHere = Object.keys(ours.definitions).filter((name) => {
    const { "x-extension": owner, "x-abstract": abstract } = spec.$defs[name]!;
    return owner === extension && !abstract && !ours.reached.has(name);
  });
  found.push(...onlyThere.map((at) => ({ at, problem: "the type is only there" })));
  found.push(...onlyHere.map((at) => ({ at, problem: "the type is only here" })));
  return [...new Map(found.map((difference) => [`${difference.at}: ${difference.problem}`, difference])).values()];
}

function explain(spec: Spec, { schema }: Published, differences: Difference[]): Pick<DriftReport, "errata" | "drift"> {
  const reasons = new Map<string, string>();
  for (const { at, reason } of Object.values(spec.errata)) {
    for (const place of at[schema] ?? []) reasons.set(place, reason);
  }
  const stale = [...reasons.keys()].filter((place) => !differences.some(({ at }) => at === place));
  return {
    errata: differences.flatMap((found) =>
      reasons.has(found.at) ? [{ ...found, reason: reasons.get(found.at)! }] : [],
    ),
    drift: [
      ...differences.filter(({ at }) => !reasons.has(at)),
      ...stale.map((at) => ({ at, problem: "an erratum names this place, but the two agree here" })),
    ],
  };
}
