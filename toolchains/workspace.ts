import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { lock } from "proper-lockfile";
import { LANGUAGES, ROOT } from "../generator/languages.ts";
import { ensureRequirements } from "./requirements.ts";
import { type Command, type Folders, loadToolchain } from "./toolchain.ts";

const INPUTS = [
  "spec",
  "generator",
  "toolchains",
  "templates",
  "conformance/drivers",
  "bench/clients",
  "pnpm-lock.yaml",
];
const BUILD_DIR = join(ROOT, "build");
/** Another process may be in the middle of a cold build. */
const LOCK_OPTIONS = { stale: 30_000, retries: { retries: 3600, factor: 1, minTimeout: 500 } };

type Drivers = Record<string, Command>;

/**
 * A private copy of one SDK, built with its driver. It is apart from `sdks/`, so that
 * testing never overwrites what a user generated or leaves build output there.
 */
export class Workspace {
  readonly folders: Folders;
  private readonly root: string;

  /** `extend` is a spec extension to generate with. */
  constructor(
    readonly language: string,
    private readonly extend?: string,
  ) {
    this.root = join(BUILD_DIR, extend === undefined ? language : `${language}-extended`);
    this.folders = {
      sdk: join(this.root, "sdk"),
      driver: join(this.root, "driver"),
      bench: join(this.root, "bench"),
      cache: join(BUILD_DIR, "cache", language),
    };
  }

  /** Generates and builds, unless no input has changed since the last time. */
  async drivers(): Promise<Drivers> {
    const digest = this.digestInputs();
    const current = this.readStamp(digest);
    if (current) return current;

    mkdirSync(this.root, { recursive: true });
    mkdirSync(this.folders.cache, { recursive: true });
    const unlock = await lock(this.folders.cache, LOCK_OPTIONS);
    try {
      return this.readStamp(digest) ?? (await this.build(digest));
    } finally {
      await unlock();
    }
  }

  private async build(digest: string): Promise<Drivers> {
    console.error(`building the ${this.language} SDK`);
    rmSync(this.stamp, { force: true });
    const toolchain = await loadToolchain(this.language);
    await ensureRequirements(toolchain.requirements.filter(({ forChecks }) => !forChecks));
    await this.generate();
    const drivers = await toolchain.buildDriver(this.folders);
    writeFileSync(this.stamp, JSON.stringify({ digest, drivers }));
    return drivers;
  }

  private async generate(): Promise<void> {
    // Loaded here, since a warm run needs none of it.
    const { loadCheckedSpec } = await import("../generator/check/check.ts");
    const { Target } = await import("../generator/generate.ts");
    const { writeFolder } = await import("../generator/write.ts");
    const target = await Target.load(loadCheckedSpec({ extend: this.extend }), this.language);
    writeFolder(this.folders.sdk, await target.sdk());
    writeFolder(this.folders.driver, await target.render("conformance/drivers"));
    writeFolder(this.folders.bench, await target.render("bench/clients"));
  }

  private get stamp(): string {
    return join(this.root, "built.json");
  }

  private readStamp(digest: string): Drivers | undefined {
    if (!existsSync(this.stamp) || !existsSync(this.folders.cache)) return undefined;
    const stamp = JSON.parse(readFileSync(this.stamp, "utf8")) as { digest: string; drivers: Drivers };
    return stamp.digest === digest ? stamp.drivers : undefined;
  }

  private digestInputs(): string {
    const inputs = INPUTS.flatMap((path) => filesIn(join(ROOT, path), this.language));
    // The stamp holds absolute paths, so a moved checkout builds again.
    const hash = createHash("sha256").update(ROOT);
    for (const file of [...inputs, ...(this.extend === undefined ? [] : [this.extend])]) {
      hash.update(`${file}\0`).update(readFileSync(file));
    }
    return hash.digest("hex");
  }
}

/** Leaves out the files and folders that are named after another language. */
function filesIn(path: string, language: string): string[] {
  const name = basename(path, ".ts");
  if (!existsSync(path) || (name !== language && LANGUAGES.includes(name))) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((entry) => filesIn(join(path, entry), language));
}
