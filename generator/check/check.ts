import { type LoadOptions, loadSpec, type Spec } from "../../spec/loader/load.ts";
import { checkDecisions } from "./decisions.ts";
import { checkOperations } from "./operations.ts";
import { checkSchema } from "./schema.ts";
import { checkSettings } from "./settings.ts";

/** Loads the spec, and throws at the first place where its parts do not fit together. */
export function loadCheckedSpec(options?: LoadOptions): Spec {
  const spec = loadSpec(options);
  checkSchema(spec);
  checkOperations(spec);
  checkDecisions(spec);
  checkSettings(spec);
  return spec;
}
