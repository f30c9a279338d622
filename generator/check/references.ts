import type { Spec } from "../../spec/loader/load.ts";
import type { Path } from "../../spec/loader/source.ts";

/** Throws unless `name` is one of `known`. */
export function requireKnown(spec: Spec, path: Path, what: string, name: string, known: string[]): void {
  if (known.includes(name)) return;
  const hint = known.length <= 12 ? ` (known: ${known.join(", ")})` : "";
  throw spec.error(path, `there is no ${what} "${name}"${hint}`);
}

/** Throws if two entries would get the same name in an SDK. */
export function requireDistinct(spec: Spec, what: string, entries: { name: string; path: Path }[]): void {
  const seen = new Map<string, Path>();
  for (const { name, path } of entries) {
    // Languages differ in where they put word breaks and capitals.
    const key = name.toLowerCase();
    const earlier = seen.get(key);
    if (earlier) throw spec.error(path, `the ${what} "${name}" is already taken by ${earlier.join(".")}`);
    seen.set(key, path);
  }
}
