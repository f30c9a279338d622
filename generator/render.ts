/**
 * Renders a folder of templates:
 * - A file without `.hbs` is copied.
 * - `name.hbs` is rendered with the model, and formatted.
 * - `[snake topics].py.hbs` is rendered for each of the model's topics, and named by that helper.
 * - `_name.hbs` is the partial `name`. Those in `generator/partials/` serve every language.
 */
import { readdirSync, readFileSync } from "node:fs";
import { basename, join, relative, sep } from "node:path";
import Handlebars from "handlebars";
import type { Backend, Files, Helpers } from "./backend.ts";
import { commonHelpers } from "./helpers.ts";
import { ROOT } from "./languages.ts";
import type { Model } from "./model/model.ts";

const EACH = /\[(\w+) (\w+)\]/;
const PARTIAL = /^_([a-z][\w-]*)\.hbs$/;
const SHARED_PARTIALS = join(ROOT, "generator", "partials");
const COMPILE_OPTIONS = { noEscape: true };

export async function renderFolder(folder: string, model: Model, backend: Backend): Promise<Files> {
  const sources = readFolder(folder);
  const engine = Handlebars.create();
  const helpers: Helpers = {
    ...commonHelpers,
    /** The text of another file in the folder, so that a README can show an example that CI runs. */
    include(path: string) {
      const text = sources.get(path)!;
      return (path.endsWith(".hbs") ? engine.compile(text, COMPILE_OPTIONS)(model) : text).trimEnd();
    },
    optionName: backend.optionName,
    methodName: backend.methodName,
    ...backend.helpers(model),
  };
  engine.registerHelper(helpers);

  const files: Files = new Map();
  const templates: Files = new Map();
  for (const [path, text] of [...readFolder(SHARED_PARTIALS), ...sources]) {
    const partial = PARTIAL.exec(basename(path))?.[1];
    if (partial !== undefined) engine.registerPartial(partial, engine.compile(text, COMPILE_OPTIONS));
    else if (path.endsWith(".hbs")) templates.set(path.slice(0, -".hbs".length), text);
    else files.set(path, text);
  }
  for (const [pattern, text] of templates) {
    const template = engine.compile(text, COMPILE_OPTIONS);
    for (const [path, context] of expand(pattern, model, helpers)) {
      files.set(path, await backend.format(path, template(context, { data: { root: model } })));
    }
  }
  return files;
}

function expand(pattern: string, model: Model, helpers: Helpers): [path: string, context: object][] {
  const [, helper, list] = EACH.exec(pattern) ?? [];
  if (helper === undefined) return [[pattern, model]];
  const items = model[list as keyof Model] as { name: string }[];
  return items.map((item) => [pattern.replace(EACH, helpers[helper]!(item.name) as string), item]);
}

function readFolder(folder: string): Files {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
  return new Map(paths.map((path) => [relative(folder, path).replaceAll(sep, "/"), readFileSync(path, "utf8")]));
}
