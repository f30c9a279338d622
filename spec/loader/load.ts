import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Schema, SECTIONS, type Sections } from "./format.ts";
import { compileFormat, type InputError, type Path, SourceFile } from "./source.ts";

export const SPEC_DIR = fileURLToPath(new URL("..", import.meta.url));

/** Marks at the top of a file, which hold for each of its types. */
const FILE_MARKS = ["x-eras", "x-extension", "x-feature", "x-local"] as const;

export interface Topic {
  name: string;
  description: string;
  types: string[];
}

export interface Spec extends Sections {
  topics: Topic[];
  /** An error at a path such as `["operations", "callTool", "params"]`. */
  error(path: Path, cause: string): InputError;
}

type SpecFile = Partial<Sections> & Schema;

export interface LoadOptions {
  directory?: string;
  /** A user's file of further types, operations and notifications. */
  extend?: string;
}

/** Reads every spec file, checks its format, and merges the sections. */
export function loadSpec({ directory = SPEC_DIR, extend }: LoadOptions = {}): Spec {
  const format = compileFormat(new URL("format.yaml", import.meta.url));
  const origins = new Map<string, SourceFile>();
  const spec = {
    ...Object.fromEntries(SECTIONS.map((section) => [section, Object.create(null)])),
    topics: [],
    error: (path: Path, cause: string) => origins.get(`${path[0]}.${path[1]}`)!.error(path, cause),
  } as unknown as Spec;

  const add = (path: string, topic: string): void => {
    const source = new SourceFile(path);
    source.validate(format);
    const file = source.value as SpecFile;
    mergeSections(spec, source, origins);
    if (file.$defs) addTopic(spec, file, topic);
  };

  for (const path of specFiles(directory)) add(path, basename(path, ".yaml"));
  if (extend !== undefined) add(extend, "extensions");
  return spec;
}

function specFiles(directory: string): string[] {
  return readdirSync(directory, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".yaml") && !path.startsWith("loader"))
    .sort()
    .map((path) => join(directory, path));
}

function mergeSections(spec: Spec, source: SourceFile, origins: Map<string, SourceFile>): void {
  const file = source.value as SpecFile;
  for (const section of SECTIONS) {
    for (const name of Object.keys(file[section] ?? {})) {
      const earlier = origins.get(`${section}.${name}`);
      if (earlier) throw source.error([section, name], `is already defined at ${earlier.place([section, name])}`);
      origins.set(`${section}.${name}`, source);
    }
    Object.assign(spec[section], file[section]);
  }
}

function addTopic(spec: Spec, file: SpecFile, name: string): void {
  const types = Object.keys(file.$defs ?? {});
  const marks = Object.fromEntries(FILE_MARKS.filter((mark) => mark in file).map((mark) => [mark, file[mark]]));
  for (const type of types) spec.$defs[type] = { ...marks, ...spec.$defs[type] };
  spec.topics.push({ name, description: file.description ?? "Types that extend the protocol.", types });
}
