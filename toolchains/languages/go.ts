import { join } from "node:path";
import { BuildError, type Command, type Contestant, run, type Toolchain } from "../toolchain.ts";

const STATICCHECK = "honnef.co/go/tools/cmd/staticcheck@v0.8.2";

async function build(cwd: string, path: string, output: string): Promise<Command> {
  await run(cwd, "go", ["build", "-o", output, path]);
  return { command: output, args: [] };
}

export const toolchain: Toolchain = {
  requirements: [{ name: "Go 1.25 or later", probe: ["go", "doc", "sync.WaitGroup.Go"] }],

  async buildDriver({ driver }) {
    return { go: await build(driver, ".", join(driver, "bin", "driver")) };
  },

  async check({ sdk, driver, bench, cache }) {
    const unformatted = await run(sdk, "gofmt", ["-l", sdk, driver, bench]);
    if (unformatted !== "") throw new BuildError(`gofmt would change:\n${unformatted}`);
    await run(cache, "go", ["install", STATICCHECK], { env: { GOBIN: cache } });
    for (const folder of [sdk, driver, bench]) {
      await run(folder, "go", ["vet", "./..."]);
      await run(folder, join(cache, "staticcheck"), ["./..."]);
    }
    await run(sdk, "go", ["mod", "tidy", "-diff"]);
    await run(sdk, "go", ["test", "./..."]);
  },

  buildExample({ sdk, driver }, name) {
    return build(sdk, `./examples/${name}`, join(driver, "bin", name));
  },

  async buildBench({ bench }) {
    const program = (name: string): Promise<Command> => build(bench, `./${name}`, join(bench, "bin", name));
    const peer = async (module: string, folder: string): Promise<Contestant> => {
      const version = await run(bench, "go", ["list", "-m", "-f", "{{.Version}}", `github.com/${module}`]);
      return { name: `${module} ${version}`, role: "peer", eras: ["legacy", "modern"], command: await program(folder) };
    };
    return [
      { name: "sextet", role: "ours", eras: ["modern"], command: await program("ours") },
      await peer("modelcontextprotocol/go-sdk", "official"),
      await peer("mark3labs/mcp-go", "mark3labs"),
    ];
  },
};
