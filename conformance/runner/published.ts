/** Turns the specification's example messages into cases: each must come back from its type unchanged. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type JsonObject, parseJson } from "../../servers/reference/kit/json.ts";
import { inEra } from "../../spec/loader/format.ts";
import type { Spec } from "../../spec/loader/load.ts";
import { InputError } from "../../spec/loader/source.ts";
import type { Case } from "./cases.ts";

type Typed = [type: string, value: unknown];

export function publishedExamples(spec: Spec, directory: string): Case[] {
  const root = join(directory, `${spec.constants.modernVersion!.value}`, "examples");
  return readdirSync(root).flatMap((published) =>
    readdirSync(join(root, published)).map((file): Case => {
      const place = join(root, published, file);
      const parts = typedParts(spec, published, parseJson(readFileSync(place, "utf8")) as JsonObject);
      if (!parts) throw new InputError(`${place}: the spec has no type for ${published}`);
      const steps = parts.map(([roundTrip, value]) => ({ roundTrip, value, returns: { $exact: value } }));
      const needs = parts.map(([type]) => spec.$defs[type]!["x-feature"]).find(Boolean);
      const name = `${published}/${file}`;
      return {
        feature: "examples",
        title: `examples/${name}`,
        spec: { name, offline: true, needs, steps },
        era: "modern",
        transport: "http",
        steps: steps.map((step) => ({ step, place, round: 1 })),
      };
    }),
  );
}

/** The SDKs have types for what is inside a JSON-RPC envelope or a map, and none for the wrapper itself. */
function typedParts(spec: Spec, published: string, value: JsonObject): Typed[] | undefined {
  const modern = Object.entries(spec.$defs).filter(([, schema]) => inEra(schema["x-eras"], "modern"));
  const [type, schema] = modern.find(([name, { "x-upstream": upstream = name }]) => upstream === published) ?? [];
  const itemType = schema?.additionalProperties?.$ref;
  if (itemType !== undefined) return Object.values(value).map((item) => [itemType, item]);
  if (type !== undefined) return [[type, value]];
  if (published.endsWith("Error")) return [["RpcError", value.error ?? value]];
  if (published.endsWith("Response")) {
    const result = value.result as JsonObject;
    const resultType =
      result.resultType === "input_required" ? "InputRequiredResult" : published.replace(/Response$/, "");
    return typedParts(spec, resultType, result);
  }
  const messages = [...Object.values(spec.operations), ...Object.values(spec.notifications)];
  const message = messages.find(({ method, eras }) => method === value.method && inEra(eras, "modern"));
  return message && [[message.params, value.params ?? {}]];
}
