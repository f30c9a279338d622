import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Command, run, type Toolchain } from "../toolchain.ts";

/** Ruff is the release that the generator formats with. */
const CHECK_TOOLS = ["ruff==0.15.20", "mypy>=1.15", "pytest>=8"];
const PEER = "mcp>=2.4";
const READ_DEPENDENCIES =
  "import tomllib; print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['dependencies'], sep='\\n')";

function interpreter(cache: string): string {
  return join(cache, "venv", process.platform === "win32" ? "Scripts" : "bin", "python");
}

function install(cache: string, packages: string[]): Promise<string> {
  return run(cache, interpreter(cache), [
    "-m",
    "pip",
    "install",
    "--quiet",
    "--disable-pip-version-check",
    ...packages,
  ]);
}

/** The SDK is on the path instead of installed, so that one environment serves every workspace. */
function script(cache: string, sdk: string, path: string): Command {
  return { command: interpreter(cache), args: [path], env: { PYTHONPATH: join(sdk, "src") } };
}

export const toolchain: Toolchain = {
  requirements: [
    {
      name: "Python 3.11 with venv",
      probe: ["python3", "-c", "import ensurepip, sys; sys.exit(sys.version_info < (3, 11))"],
      debian: ["python3", "python3-venv"],
    },
  ],

  async buildDriver({ sdk, driver, cache }) {
    if (!existsSync(interpreter(cache))) await run(cache, "python3", ["-m", "venv", "venv"]);
    await install(cache, (await run(sdk, interpreter(cache), ["-c", READ_DEPENDENCIES])).split(/\r?\n/));
    return {
      python: script(cache, sdk, join(driver, "async_driver.py")),
      "python (blocking)": script(cache, sdk, join(driver, "blocking_driver.py")),
    };
  },

  async check({ sdk, driver, bench, cache }) {
    await install(cache, [...CHECK_TOOLS, PEER]);
    const env = { PYTHONPATH: join(sdk, "src") };
    const tool = (...args: string[]): Promise<string> => run(sdk, interpreter(cache), ["-m", ...args], { env });
    const everything = ["--config", "pyproject.toml", "--no-respect-gitignore", sdk, driver, bench];
    await tool("ruff", "format", "--diff", ...everything);
    await tool("ruff", "check", ...everything);
    await tool("mypy", "src", "examples", driver, bench);
    await tool("pytest", "--quiet", "tests");
    // The package must also build as users build it.
    await tool("pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", join(cache, "wheel"), ".");
  },

  async buildExample({ sdk, cache }, name) {
    return script(cache, sdk, join(sdk, "examples", `${name}.py`));
  },

  async buildBench({ sdk, bench, cache }) {
    await install(cache, [PEER]);
    const version = await run(cache, interpreter(cache), [
      "-c",
      "import importlib.metadata as m; print(m.version('mcp'))",
    ]);
    const program = (name: string): Command => script(cache, sdk, join(bench, name));
    return [
      { name: "sextet", role: "ours", eras: ["modern"], command: program("ours.py") },
      { name: "sextet (blocking)", role: "ours", eras: ["modern"], command: program("ours_blocking.py") },
      { name: `mcp ${version}`, role: "peer", eras: ["legacy", "modern"], command: program("official.py") },
    ];
  },
};
