import { StdUriTemplate } from "@std-uritemplate/std-uritemplate";
import { causeOf } from "./errors.js";
import * as messages from "./generated/messages.js";

/** Fills in an RFC 6570 template, such as a resource template's `uriTemplate`. Values are escaped. */
export function expandTemplate(template: string, variables: Record<string, string | string[]>): string {
  try {
    // Without a prototype, a variable named `constructor` is undefined like any other.
    return StdUriTemplate.expand(template, Object.assign(Object.create(null), variables));
  } catch (error) {
    throw messages.badTemplate(template, causeOf(error));
  }
}
