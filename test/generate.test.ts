import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadCheckedSpec } from "../generator/check/check.ts";
import { Target } from "../generator/generate.ts";
import { LANGUAGES } from "../generator/languages.ts";
import { writeFolder } from "../generator/write.ts";
import { SPEC_DIR } from "../spec/loader/load.ts";
import { scratchFolder, sextet } from "./helpers.ts";

function snapshot(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
  return files.map((path) => [path, statSync(join(folder, path)).mtimeMs]);
}

test("a second run touches no file", async () => {
  const out = scratchFolder();
  expect((await sextet("generate", "--out", out)).exitCode).toBe(0);
  expect(readdirSync(out)).toEqual(LANGUAGES);
  const before = snapshot(out);
  const { stdout } = await sextet("generate", "--out", out);
  expect(stdout.match(/, 0 changed/g)).toHaveLength(LANGUAGES.length);
  expect(snapshot(out)).toEqual(before);
});

test("only its own files are removed or replaced", () => {
  const root = scratchFolder();
  const folder = join(root, "sdk");
  writeFolder(folder, new Map([["old.txt", "old"]]));
  writeFileSync(join(folder, "mine.txt"), "mine");
  writeFileSync(join(root, "outside.txt"), "outside");
  writeFileSync(join(folder, ".sextet-files"), "old.txt\n../outside.txt\n");

  expect(() => writeFolder(folder, new Map([["mine.txt", "theirs"]]))).toThrow(/mine.txt exists and was not generated/);
  expect(existsSync(join(folder, "old.txt"))).toBe(true);
  writeFolder(folder, new Map([["new.txt", "new"]]));
  expect(readdirSync(folder).sort()).toEqual([".sextet-files", "mine.txt", "new.txt"]);
  expect(readFileSync(join(folder, "mine.txt"), "utf8")).toBe("mine");
  expect(existsSync(join(root, "outside.txt"))).toBe(true);
});

test("a wrong extension writes nothing", async () => {
  const out = scratchFolder();
  const extend = join(scratchFolder(), "mine.yaml");
  writeFileSync(extend, "operations: 7\n");
  const { exitCode, stderr } = await sextet("generate", "--out", out, "--extend", extend);
  expect([exitCode, readdirSync(out)]).toEqual([1, []]);
  expect(stderr).toMatch(/^error: config: .*mine.yaml:1:1: operations: must be object/);
});

test.each(LANGUAGES)(
  "%s follows a default, a message and a policy row that change in the spec alone",
  async (language) => {
    const directory = join(scratchFolder(), "spec");
    mkdirSync(directory);
    cpSync(SPEC_DIR, directory, { recursive: true });
    const edit = (file, from, to) =>
      writeFileSync(join(directory, file), readFileSync(join(directory, file), "utf8").replace(from, to));
    edit("options.yaml", "default: 8192", "default: 731");
    edit("errors.yaml", "The client is closed. Connect again", "Shut for good.");
    edit("decisions/http.yaml", "throttled: [429]", "throttled: [429, 649]");

    const files = await (await Target.load(loadCheckedSpec({ directory }), language)).sdk();
    const code = [...files].flatMap(([path, text]) => (/\.(md|json|sum)$/.test(path) ? [] : text)).join("\n");
    for (const wanted of [/\b731\b/, /Shut for good/, /\b649\b/]) expect(wanted.test(code), `${wanted}`).toBe(true);
    expect(code.includes("The client is closed. Connect again")).toBe(false);
  },
);
