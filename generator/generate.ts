import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Spec } from "../spec/loader/load.ts";
import { type Backend, type Files, loadBackend } from "./backend.ts";
import { ROOT } from "./languages.ts";
import { buildModel } from "./model/build.ts";
import type { Model } from "./model/model.ts";
import { renderFolder } from "./render.ts";

/** One language's back end with its model of the spec. */
export class Target {
  private constructor(
    readonly language: string,
    private readonly backend: Backend,
    readonly model: Model,
  ) {}

  static async load(spec: Spec, language: string): Promise<Target> {
    const backend = await loadBackend(language);
    const optionName = (name: string): string => backend.optionName(name, spec.options[name]!.type === "duration");
    const model = buildModel(spec, language, optionName);
    const clash = model.types.find(({ name }) => backend.reservedTypes.includes(name));
    if (clash) throw spec.error(["$defs", clash.name], `this name is taken in the ${language} SDK; choose another`);
    return new Target(language, backend, model);
  }

  /** The files of the SDK's package. */
  async sdk(): Promise<Files> {
    const files = await this.render("templates");
    for (const [path, text] of (await this.backend.files?.(this.model)) ?? []) {
      files.set(path, await this.backend.format(path, text));
    }
    files.set("LICENSE", readFileSync(join(ROOT, "LICENSE"), "utf8"));
    return files;
  }

  /** Renders `<folder>/<language>/`, where `folder` is a path in Sextet itself. */
  render(folder: string): Promise<Files> {
    return renderFolder(join(ROOT, folder, this.language), this.model, this.backend);
  }
}
