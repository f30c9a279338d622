import type { Model } from "./model/model.ts";

/** Paths, with forward slashes, and their text. */
export type Files = Map<string, string>;

// oxlint-disable-next-line no-explicit-any -- Handlebars calls helpers with whatever a template passes.
export type Helpers = Record<string, (...args: any[]) => unknown>;

/** All that the generator knows of one language. Each is `backend` in `backends/<language>/index.ts`. */
export interface Backend {
  /** An option of the spec as users write it, for error messages. */
  optionName(name: string, isDuration: boolean): string;
  /** A method of the client as users write it. */
  methodName(name: string): string;
  /** Type names that the runtime or the language has taken. */
  reservedTypes: string[];
  /** Functions for templates: how the language spells types, names and literals. */
  helpers(model: Model): Helpers;
  /** Files of the SDK that are built by code instead of a template. */
  files?(model: Model): Promise<Files>;
  /** Formats generated text. It returns files of other kinds as they are. */
  format(path: string, text: string): string | Promise<string>;
}

export async function loadBackend(language: string): Promise<Backend> {
  const module: { backend: Backend } = await import(`./backends/${language}/index.ts`);
  return module.backend;
}
