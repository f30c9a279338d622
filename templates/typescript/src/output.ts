import type { ValidateFunction } from "ajv";
import * as messages from "./generated/messages.js";
import { type JsonObject, type JsonValue, stringifyJson } from "./json.js";

/** Says what is wrong with a value, or returns nothing. */
export type Validator = (value: JsonValue) => string | undefined;

// Formats only annotate, unknown keywords are allowed, and without a loader no `$ref` is ever fetched.
const OPTIONS = { strict: false, validateFormats: false, validateSchema: false, logger: false } as const;
const DIALECT = /^https?:\/\/json-schema\.org\/(?:(draft-07)|draft\/2020-12)\/schema#?$/;

/** Throws if the schema cannot be used. Ajv is loaded when the first schema needs it. */
export async function compileValidator({ $schema, ...schema }: JsonObject): Promise<Validator> {
  const dialect = $schema === undefined ? [] : DIALECT.exec(`${$schema}`);
  if (!dialect) throw new Error(messages.dialectUnsupported(`${$schema}`));
  const Ajv = dialect[1] ? (await import("ajv")).Ajv : (await import("ajv/dist/2020.js")).Ajv2020;
  const ajv = new Ajv(OPTIONS);
  // With `$async`, Ajv would return a promise, which passes for a yes.
  const validate: ValidateFunction = ajv.compile({ ...(withDoubles(schema) as JsonObject), $async: false });
  return (value) => {
    // Ajv does not take a bigint for a number.
    if (validate(value) || validate(withDoubles(value))) return undefined;
    return ajv.errorsText(validate.errors, { dataVar: "result" });
  };
}

function withDoubles(value: JsonValue): JsonValue {
  return JSON.parse(stringifyJson(value)) as JsonValue;
}
