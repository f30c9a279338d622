import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** The folder of Sextet itself. */
export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** A language exists once it has a folder of templates. */
export const LANGUAGES = readdirSync(join(ROOT, "templates"), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map((entry) => entry.name)
  .sort();
