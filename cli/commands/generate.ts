import { join } from "node:path";
import type { Files } from "../../generator/backend.ts";
import { loadCheckedSpec } from "../../generator/check/check.ts";
import { Target } from "../../generator/generate.ts";
import { writeFolder } from "../../generator/write.ts";

export async function run({ lang, out, extend }: { lang: string[]; out: string; extend?: string }): Promise<void> {
  const spec = loadCheckedSpec({ extend });
  // Everything is rendered first, so that a fault in one language leaves all of them as they were.
  const sdks = new Map<string, Files>();
  for (const language of lang) sdks.set(join(out, language), await (await Target.load(spec, language)).sdk());
  for (const [folder, files] of sdks) {
    const changed = writeFolder(folder, files);
    console.log(`${folder}: ${files.size} files, ${changed} changed`);
  }
}
