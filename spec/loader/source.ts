import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { Ajv2020, type ErrorObject, type ValidateFunction } from "ajv/dist/2020.js";
import { type Document, isCollection, isMap, isNode, isScalar, LineCounter, parse, parseDocument } from "yaml";

export type Path = (string | number)[];

/** A fault in something that the user gave. The command line prints it without a stack. */
export class InputError extends Error {
  readonly kind = "config";
}

/** A YAML file that can say where each of its values stands. */
export class SourceFile {
  readonly value: unknown;
  private readonly lines = new LineCounter();
  private readonly document: Document;

  constructor(
    readonly path: string,
    options: { intAsBigInt?: boolean } = {},
  ) {
    // YAML takes a lone CR for a line break, and the parser does not.
    const text = readText(path).replace(/\r\n?/g, "\n");
    this.document = parseDocument(text, { lineCounter: this.lines, prettyErrors: false, ...options });
    const [syntaxError] = this.document.errors;
    if (syntaxError) {
      throw new InputError(`${this.position(syntaxError.pos[0])}: ${syntaxError.message}`);
    }
    try {
      this.value = this.document.toJS();
    } catch (error) {
      throw new InputError(`${this.position(0)}: ${(error as Error).message}`);
    }
  }

  /** An error that names this file, the place of `path` in it, and the cause. */
  error(path: Path, cause: string): InputError {
    return new InputError(`${this.place(path)}: ${path.join(".") || "top level"}: ${cause}`);
  }

  /** `file:line:column` of the value at `path`, or of its nearest ancestor that exists. */
  place(path: Path): string {
    let node: unknown = this.document.contents;
    let offset = 0;
    for (const step of path) {
      if (!isCollection(node)) break;
      const key = isMap(node) ? node.items.find((pair) => isScalar(pair.key) && pair.key.value === step)?.key : null;
      node = node.get(step, true);
      const marker = key ?? node;
      if (isNode(marker) && marker.range) offset = marker.range[0];
    }
    return this.position(offset);
  }

  /** Throws unless `value`, which is this file's content, fits the format. */
  validate(format: ValidateFunction, value: unknown = this.value): void {
    if (format(value)) return;
    const error = format.errors![0]!;
    const steps = error.instancePath.split("/").slice(1);
    const path = steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
    const key: string | undefined = error.params.additionalProperty ?? error.propertyName;
    throw this.error(key === undefined ? path : [...path, key], explain(error));
  }

  private position(offset: number): string {
    const { line, col } = this.lines.linePos(offset);
    return `${relative(process.cwd(), this.path)}:${line}:${col}`;
  }
}

/** Compiles the JSON Schema, written in YAML, of one of our file formats. */
export function compileFormat(url: URL): ValidateFunction {
  const ajv = new Ajv2020({ strict: false, validateSchema: false, code: { optimize: false } });
  return ajv.compile(parse(readFileSync(url, "utf8")));
}

function readText(path: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    throw new InputError(`cannot read ${path} as UTF-8 text: ${(error as Error).message}`);
  }
}

function explain(error: ErrorObject): string {
  switch (error.keyword) {
    case "additionalProperties":
      return "this key is not known here";
    case "enum":
      return `must be one of ${error.params.allowedValues.join(", ")}`;
    case "const":
      return `must be ${JSON.stringify(error.params.allowedValue)}`;
    default:
      return error.message ?? error.keyword;
  }
}
