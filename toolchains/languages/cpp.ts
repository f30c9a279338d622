import { existsSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { ROOT } from "../../generator/languages.ts";
import { type Command, type Folders, type Requirement, run, type Toolchain } from "../toolchain.ts";

/** The build that the generator formats with, so that the two cannot disagree. */
const CLANG_FORMAT = join(ROOT, "node_modules", ".bin", "clang-format");
const JOBS = availableParallelism();
const SETTINGS = [
  "-GNinja",
  "-DCMAKE_BUILD_TYPE=Release",
  "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror",
  "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG",
  "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
];

function library(name: string, header: string, debian: string): Requirement {
  return { name, probe: ["g++", "-E", "-x", "c++", "-include", header, "/dev/null"], debian: [debian] };
}

function prefix(sdk: string): string {
  return join(sdk, "build", "prefix");
}

function configure(folder: string, ...settings: string[]): Promise<string> {
  return run(folder, "cmake", ["-B", "build", ...SETTINGS, ...settings]);
}

function build(folder: string, target: string): Promise<string> {
  return run(folder, "cmake", ["--build", "build", "--parallel", `${JOBS}`, "--target", target]);
}

/** Every program finds the installed package, as a user's would. */
async function configureProgram(folder: string, sdk: string): Promise<void> {
  if (!existsSync(join(folder, "build", "build.ninja"))) await configure(folder, `-DCMAKE_PREFIX_PATH=${prefix(sdk)}`);
}

async function buildProgram(folder: string, sdk: string, name: string): Promise<Command> {
  await configureProgram(folder, sdk);
  await build(folder, name);
  return { command: join(folder, "build", name), args: [] };
}

async function checkFormat({ sdk, driver, bench }: Folders): Promise<void> {
  const sources = [sdk, driver, bench].flatMap((folder) =>
    readFileSync(join(folder, ".sextet-files"), "utf8")
      .split("\n")
      .filter((path) => /\.[ch]pp$/.test(path))
      .map((path) => join(folder, path)),
  );
  await run(sdk, CLANG_FORMAT, ["--dry-run", "--Werror", `--style=file:${join(sdk, ".clang-format")}`, ...sources]);
}

/** Lints every translation unit of the configured projects, one for each core at a time. */
async function lint(sdk: string, projects: string[]): Promise<void> {
  const units = projects.flatMap((project) => {
    const commands: { file: string }[] = JSON.parse(readFileSync(join(project, "build/compile_commands.json"), "utf8"));
    return commands.map(({ file }) => ["-p", join(project, "build"), file]);
  });
  const work = async (): Promise<void> => {
    for (let unit = units.shift(); unit; unit = units.shift()) {
      await run(sdk, "clang-tidy", ["--quiet", `--config-file=${join(sdk, ".clang-tidy")}`, ...unit]);
    }
  };
  await Promise.all(Array.from({ length: JOBS }, work));
}

export const toolchain: Toolchain = {
  requirements: [
    { name: "g++ 12", probe: ["g++", "--version"], debian: ["g++"] },
    { name: "CMake 3.25", probe: ["cmake", "--version"], debian: ["cmake"] },
    { name: "Ninja", probe: ["ninja", "--version"], debian: ["ninja-build"] },
    library("libcurl 7.88", "curl/curl.h", "libcurl4-openssl-dev"),
    library("simdjson 3", "simdjson.h", "libsimdjson-dev"),
    library("OpenSSL 3", "openssl/pem.h", "libssl-dev"),
    library("valijson 1", "valijson/exceptions.hpp", "libvalijson-dev"),
    library("nlohmann/json 3", "nlohmann/json_fwd.hpp", "nlohmann-json3-dev"),
    library("Boost 1.81", "boost/url/detail/config.hpp", "libboost1.81-dev"),
    { ...library("GoogleTest", "gtest/gtest.h", "libgtest-dev"), forChecks: true },
    { name: "clang-tidy 14", probe: ["clang-tidy", "--version"], debian: ["clang-tidy"], forChecks: true },
  ],
  baseline: "rust",

  async buildDriver({ sdk, driver }) {
    await configure(sdk, "-DSEXTET_WEBSOCKET=ON");
    await build(sdk, "sextet");
    await run(sdk, "cmake", ["--install", "build", "--prefix", prefix(sdk)]);
    return { cpp: await buildProgram(driver, sdk, "driver") };
  },

  async check(folders) {
    const { sdk, driver, bench } = folders;
    const programs = [driver, bench, join(sdk, "examples")];
    await checkFormat(folders);
    await configure(sdk, "-DSEXTET_BUILD_TESTS=ON");
    await build(sdk, "sextet_tests");
    await run(sdk, join(sdk, "build", "sextet_tests"), []);
    for (const program of programs) await configureProgram(program, sdk);
    await lint(sdk, [sdk, ...programs]);
  },

  buildExample: ({ sdk }, name) => buildProgram(join(sdk, "examples"), sdk, name),

  async buildBench({ sdk, bench }) {
    return [{ name: "sextet", role: "ours", eras: ["modern"], command: await buildProgram(bench, sdk, "ours") }];
  },
};
