import { copyFileSync, mkdirSync, renameSync } from "node:fs";
import { basename, join } from "node:path";
import { type Command, run, type Toolchain } from "../toolchain.ts";

const ALL = "--all-features";

/** One target folder for everything, so that each dependency is compiled once. Only the benchmark is optimised. */
function cargo(folder: string, cache: string, args: string[]): Promise<string> {
  const env = { CARGO_TARGET_DIR: join(cache, "target"), CARGO_PROFILE_DEV_DEBUG: "0", CARGO_INCREMENTAL: "0" };
  return run(folder, "cargo", args, { env });
}

/** Copies the program out of the shared target folder, where another workspace would overwrite it. */
async function build(folder: string, cache: string, program: string, args: string[]): Promise<Command> {
  await cargo(folder, cache, ["build", ...args]);
  const command = join(folder, "target", basename(program));
  mkdirSync(join(folder, "target"), { recursive: true });
  // A running program cannot be written to, but it can be replaced.
  copyFileSync(join(cache, "target", program), `${command}.new`);
  renameSync(`${command}.new`, command);
  return { command, args: [] };
}

export const toolchain: Toolchain = {
  requirements: [
    { name: "Rust 1.88 or later, with cargo", probe: ["cargo", "--version"] },
    { name: "a C compiler", probe: ["cc", "--version"], debian: ["gcc", "libc6-dev"] },
    { name: "rustfmt (rustup component add rustfmt)", probe: ["cargo", "fmt", "--version"], forChecks: true },
    { name: "Clippy (rustup component add clippy)", probe: ["cargo", "clippy", "--version"], forChecks: true },
  ],

  async buildDriver({ driver, cache }) {
    return { rust: await build(driver, cache, "debug/driver", []) };
  },

  async check({ sdk, driver, bench, cache }) {
    const lint = (folder: string, args: string[]): Promise<string> =>
      cargo(folder, cache, ["clippy", ...args, "--", "-D", "warnings"]);
    for (const folder of [sdk, driver, bench]) {
      await cargo(folder, cache, ["fmt", "--check", "--", "--config-path", join(sdk, "rustfmt.toml")]);
    }
    await lint(sdk, ["--all-targets", ALL]);
    for (const feature of ["stdio", "http"]) {
      await lint(sdk, ["--all-targets", "--no-default-features", "--features", feature]);
    }
    await lint(driver, []);
    for (const feature of ["ours", "official"]) await lint(bench, ["--features", feature]);
    await cargo(sdk, cache, ["test", "--lib", ALL]);
  },

  buildExample: ({ sdk, cache }, name) => build(sdk, cache, `debug/examples/${name}`, ["--example", name, ALL]),

  async buildBench({ bench, cache }) {
    const ours = await build(bench, cache, "release/ours", ["--release", "--features", "ours"]);
    const official = await build(bench, cache, "release/official", ["--release", "--features", "official"]);
    const version = (await cargo(bench, cache, ["pkgid", "rmcp"])).split("@").at(-1);
    return [
      { name: "sextet", role: "ours", eras: ["modern"], command: ours },
      { name: `rmcp ${version}`, role: "peer", eras: ["legacy", "modern"], command: official },
    ];
  },
};
