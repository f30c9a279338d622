import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pascalCase } from "change-case";
import { ROOT } from "../../generator/languages.ts";
import { type Command, type Contestant, run, type Toolchain } from "../toolchain.ts";

const DEPENDENCY_PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0";
const FORMATTER = { group: "com.google.googlejavaformat", name: "google-java-format", version: "1.28.0" };
const LINT = join(ROOT, "toolchains", "languages", "java");
/** For a process that is over before the optimising compiler would pay off. */
const QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"];

function maven(folder: string, args: string[]): Promise<string> {
  const options = [process.env.MAVEN_OPTS ?? "", ...QUICK_START].join(" ");
  const common = ["--batch-mode", "--quiet", "-Dmaven.compiler.failOnWarning"];
  return run(folder, "mvn", [...common, ...args], { env: { MAVEN_OPTS: options } });
}

/** Runs the goals, and lists in `file` the jars that the folder's project needs at run time. */
async function resolveJars(folder: string, file: string, goals: string[] = []): Promise<string> {
  const list = [`${DEPENDENCY_PLUGIN}:build-classpath`, "-DincludeScope=runtime", `-Dmdep.outputFile=${file}`];
  await maven(folder, [...goals, ...list]);
  return readFileSync(file, "utf8");
}

const jarList = (folder: string): string => join(folder, "target", "classpath.txt");

/** Nothing is installed into the local repository, so each workspace runs its own classes. */
function sdkClassPath(sdk: string): string[] {
  return [join(sdk, "target", "classes"), readFileSync(jarList(sdk), "utf8")];
}

function sources(folder: string): string[] {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return paths.filter((path) => path.endsWith(".java")).map((path) => join(folder, path));
}

/** Returns the class path that runs the result. */
async function compile(files: string[], output: string, libraries: string[]): Promise<string[]> {
  rmSync(output, { recursive: true, force: true });
  const options = ["--release", "17", "-encoding", "UTF-8", "-Xlint:all", "-Werror", "-proc:none"];
  const paths = ["-cp", libraries.join(delimiter), "-d", output];
  await run(ROOT, "javac", [...QUICK_START.map((flag) => `-J${flag}`), ...options, ...paths, ...files]);
  return [output, ...libraries];
}

function java(classPath: string[], main: string, flags: string[] = []): Command {
  return { command: "java", args: [...flags, "-cp", classPath.join(delimiter), main] };
}

/** The generator formats its own output, so this checks the files that people edit. */
async function checkFormat(cache: string): Promise<void> {
  const { group, name, version } = FORMATTER;
  const jar = join(cache, `${name}-${version}-all-deps.jar`);
  if (!existsSync(jar)) {
    const artifact = `-Dartifact=${group}:${name}:${version}:jar:all-deps`;
    await maven(cache, [`${DEPENDENCY_PLUGIN}:copy`, artifact, `-DoutputDirectory=${cache}`]);
  }
  const folders = ["templates", "conformance/drivers", "bench/clients"].map((folder) => join(ROOT, folder, "java"));
  await run(ROOT, "java", [
    ...QUICK_START,
    "-jar",
    jar,
    "--dry-run",
    "--set-exit-if-changed",
    ...folders.flatMap(sources),
  ]);
}

async function lint(folders: string[], cache: string): Promise<void> {
  const jars = await resolveJars(LINT, join(cache, "checkstyle.txt"));
  const { command, args } = java([jars], "com.puppycrawl.tools.checkstyle.Main", QUICK_START);
  await run(ROOT, command, [...args, "-c", join(LINT, "checkstyle.xml"), ...folders.flatMap(sources)]);
}

export const toolchain: Toolchain = {
  requirements: [
    { name: "JDK 17 or later", probe: ["javac", "--release", "17", "-version"], debian: ["default-jdk-headless"] },
    { name: "Maven", probe: ["mvn", "--version"], debian: ["maven"] },
  ],

  async buildDriver({ sdk, driver }) {
    await resolveJars(sdk, jarList(sdk), ["compile"]);
    const classPath = await compile(sources(join(driver, "src")), join(driver, "target"), sdkClassPath(sdk));
    return { java: java(classPath, "driver.Main", QUICK_START) };
  },

  // Every compilation has had all of javac's warnings as errors.
  async check({ sdk, driver, bench, cache }) {
    await checkFormat(cache);
    await lint([join(sdk, "src"), join(sdk, "examples"), join(driver, "src"), join(bench, "src")], cache);
    await maven(sdk, ["test"]);
  },

  async buildExample({ sdk }, name) {
    const classPath = await compile(sources(join(sdk, "examples")), join(sdk, "target", "examples"), sdkClassPath(sdk));
    return java(classPath, pascalCase(name), QUICK_START);
  },

  async buildBench({ sdk, bench }) {
    const peerJars = await resolveJars(bench, jarList(bench));
    const version = /mcp-core-([^/\\]+)\.jar/.exec(peerJars)![1];
    const program = async (name: string, libraries: string[]): Promise<Command> => {
      const files = ["Job", name].map((file) => join(bench, "src", `${file}.java`));
      return java(await compile(files, join(bench, "target", name), libraries), `bench.${name}`);
    };
    const peer = async (name: string, eras: Contestant["eras"]): Promise<Contestant> => ({
      name: `io.modelcontextprotocol.sdk:mcp ${version}`,
      role: "peer",
      eras,
      command: await program(name, [peerJars]),
    });
    return [
      { name: "sextet", role: "ours", eras: ["modern"], command: await program("Ours", sdkClassPath(sdk)) },
      await peer("OfficialLegacy", ["legacy"]),
      await peer("OfficialModern", ["modern"]),
    ];
  },
};
