import { execa, type Options } from "execa";

export interface Command {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

/** Where one language is generated and built. `sdk`, `driver` and `bench` are siblings. */
export interface Folders {
  sdk: string;
  driver: string;
  bench: string;
  /** For tools and compiled dependencies. All builds of the language share it. */
  cache: string;
}

export interface Requirement {
  /** What a user would look for, with the version. */
  name: string;
  /** A command that succeeds if it is there. */
  probe: [command: string, ...args: string[]];
  /** The Debian packages that provide it, unless Debian's version is too old. */
  debian?: string[];
  /** Only the formatters, linters and unit tests need it. */
  forChecks?: boolean;
}

export interface Contestant {
  name: string;
  role: "ours" | "peer";
  /** The eras that it speaks. */
  eras: ("legacy" | "modern")[];
  command: Command;
}

/** How to build and check one language. Each is `toolchain` in `languages/<language>.ts`. */
export interface Toolchain {
  requirements: Requirement[];
  /** Builds the SDK and its driver. An SDK with several clients has a command for each; the first is the main one. */
  buildDriver(folders: Folders): Promise<Record<string, Command>>;
  /** Runs the formatter, the linter, the type checker and the unit tests. The driver has been built. */
  check(folders: Folders): Promise<void>;
  /** Builds one of the README's examples, which takes the reference server's URL. The driver has been built. */
  buildExample(folders: Folders, name: string): Promise<Command>;
  /** Builds the benchmark's programs. The driver has been built. */
  buildBench(folders: Folders): Promise<Contestant[]>;
  /** The language whose peers stand in, if this one has no official SDK. */
  baseline?: string;
}

export class BuildError extends Error {
  readonly kind = "driver";
}

/** Runs a build tool and returns its stdout. Its output is shown only if it fails. */
export async function run(
  cwd: string,
  command: string,
  args: string[],
  options: Pick<Options, "env"> = {},
): Promise<string> {
  const result = await execa(command, args, { cwd, all: true, reject: false, stdin: "ignore", ...options });
  if (result.failed) throw new BuildError(`${result.shortMessage} (in ${cwd})\n${result.all ?? ""}`);
  return result.stdout;
}

export async function loadToolchain(language: string): Promise<Toolchain> {
  const module: { toolchain: Toolchain } = await import(`./languages/${language}.ts`);
  return module.toolchain;
}
