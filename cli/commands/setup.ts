import { ensureRequirements } from "../../toolchains/requirements.ts";
import { loadToolchain } from "../../toolchains/toolchain.ts";

export async function run({ lang }: { lang: string[] }): Promise<void> {
  const toolchains = await Promise.all(lang.map(loadToolchain));
  await ensureRequirements(toolchains.flatMap(({ requirements }) => requirements));
}
