import { Ajv2020 } from "ajv/dist/2020.js";
import type { Era } from "./format.ts";
import type { Spec } from "./load.ts";
import { projectSchema } from "./project.ts";

/** Says what is wrong with `value` as a `type` of that era, or returns nothing if it fits. */
export type WireValidator = (era: Era, type: string, value: unknown) => string | undefined;

export function createWireValidator(spec: Spec): WireValidator {
  const create = (era: Era): Ajv2020 => {
    const ajv = new Ajv2020({ strict: false, validateFormats: false, validateSchema: false });
    for (const [name, schema] of Object.entries(projectSchema(spec, { era, extensions: true }))) {
      ajv.addSchema({ ...schema, $id: name });
    }
    return ajv;
  };
  const eras = { legacy: create("legacy"), modern: create("modern") };
  return (era, type, value) => {
    const validate = eras[era].getSchema(type)!;
    return validate(value) ? undefined : eras[era].errorsText(validate.errors, { dataVar: type });
  };
}
