import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { InputError } from "../spec/loader/source.ts";
import type { Files } from "./backend.ts";

/** Lists the files that the generator wrote into a folder, one a line. It touches no others. */
const MANIFEST = ".sextet-files";

/** Brings the folder up to date, and returns how many files that changed or removed. */
export function writeFolder(folder: string, files: Files): number {
  const read = (path: string): string | undefined =>
    existsSync(join(folder, path)) ? readFileSync(join(folder, path), "utf8") : undefined;
  const listed = read(MANIFEST);
  const ours = new Set(listed?.split(/\r?\n/).filter((path) => isInside(folder, path)));
  const paths = [...files.keys()].sort();
  const changed = paths.filter((path) => read(path) !== files.get(path));
  const stale = [...ours].filter((path) => !files.has(path));

  const foreign = changed.find((path) => !ours.has(path) && existsSync(join(folder, path)));
  if (foreign !== undefined) {
    throw new InputError(`${join(folder, foreign)} exists and was not generated. Move it, or choose another folder.`);
  }

  const write = (path: string, text: string): void => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  };
  // In this order, a run that is cut off leaves no file of ours unlisted.
  for (const path of stale) rmSync(join(folder, path), { force: true });
  const manifest = `${paths.join("\n")}\n`;
  if (manifest !== listed) write(MANIFEST, manifest);
  for (const path of changed) write(path, files.get(path)!);
  return changed.length + stale.length;
}

function isInside(folder: string, path: string): boolean {
  return resolve(folder, path).startsWith(resolve(folder) + sep);
}
