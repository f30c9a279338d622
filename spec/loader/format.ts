/** The shape of the files in `spec/`. `format.yaml` enforces it, and docs/spec.md explains it. */

export const ERAS = ["legacy", "modern"] as const;
export type Era = (typeof ERAS)[number];

export interface Schema {
  $ref?: string;
  description?: string;
  type?: string | string[];
  const?: string | number;
  enum?: string[];
  format?: string;
  minimum?: number;
  maximum?: number;
  maxItems?: number;
  default?: unknown;
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema;
  required?: string[];
  allOf?: Schema[];
  anyOf?: Schema[];
  "x-eras"?: Era[];
  "x-required"?: Partial<Record<Era, string[]>>;
  "x-shape"?: Partial<Record<Era, Schema>>;
  "x-upstream"?: string | null;
  "x-extension"?: string;
  "x-feature"?: string;
  "x-local"?: boolean;
  "x-abstract"?: boolean;
  "x-opaque"?: boolean;
  "x-managed"?: boolean;
  "x-closed"?: boolean;
  "x-oneOrMany"?: boolean;
  "x-tag"?: string;
  "x-when"?: Record<string, "present" | string[]>;
}

export interface OperationSpec {
  description: string;
  method: string;
  params: string;
  result: string;
  eras?: Era[];
  otherwise?: string;
  surface?: "public" | "runtime" | "none";
  extension?: string;
  needs?: string;
  nameHeader?: string;
  interim?: ("input_required" | "task")[];
  repeatable?: boolean;
  cacheable?: boolean;
  cache?: { option?: string; clearedBy: string[] };
  timeout?: string;
  paging?: { items: string; description: string };
}

export interface NotificationSpec {
  method: string;
  from: "client" | "server" | "both";
  params: string;
  eras?: Era[];
  extension?: string;
  callback?: { name: string; description: string; filter?: string };
}

export interface OptionSpec {
  description: string;
  type: string;
  default?: string | number | boolean;
  /** It exists only with, or only without, this feature. */
  feature?: string;
  unless?: string;
}

export interface ClassifierSpec {
  description: string;
  cases: Record<string, (string | number)[]>;
  otherwise: string;
}

export type FactValue = string | boolean;

export interface FactSpec {
  description?: string;
  values?: string[];
  classifier?: string;
}

export interface RuleSpec {
  when: Record<string, FactValue | string[]>;
  then: string;
  why: string;
}

export interface DecisionSpec {
  description: string;
  facts: Record<string, FactSpec>;
  rules: RuleSpec[];
}

/** Every section maps names to entries, and any file may add to any section. */
export interface Sections {
  $defs: Record<string, Schema>;
  operations: Record<string, OperationSpec>;
  serverRequests: Record<string, { method: string; params: string; result: string }>;
  notifications: Record<string, NotificationSpec>;
  options: Record<string, OptionSpec>;
  callbacks: Record<string, { description: string }>;
  handlers: Record<string, { description: string; params: string; result: string; feature?: string }>;
  nativeOptions: Record<string, { description: string }>;
  constants: Record<string, { value: string | number | string[]; unit?: "ms"; description: string }>;
  rpcCodes: Record<string, { code: number; eras?: Era[]; data?: string }>;
  errorKinds: Record<string, string>;
  messages: Record<string, { kind?: string; text: string }>;
  classifiers: Record<string, ClassifierSpec>;
  decisions: Record<string, DecisionSpec>;
  features: Record<string, { description: string; targets: string[] }>;
  package: Record<string, string>;
  vectors: Record<string, object[]>;
  errata: Record<string, { at: Record<string, string[]>; reason: string }>;
  unmodelled: Record<string, { names: string[]; reason: string }>;
}

export const SECTIONS = [
  "$defs",
  "operations",
  "serverRequests",
  "notifications",
  "options",
  "callbacks",
  "handlers",
  "nativeOptions",
  "constants",
  "rpcCodes",
  "errorKinds",
  "messages",
  "classifiers",
  "decisions",
  "features",
  "package",
  "vectors",
  "errata",
  "unmodelled",
] as const satisfies (keyof Sections)[];

export function inEra(eras: Era[] | undefined, era: Era): boolean {
  return eras === undefined || eras.includes(era);
}
