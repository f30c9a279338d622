/** What templates and back ends see: the spec, resolved for one language. */

export type TypeRef =
  /** `json` is any JSON value and `object` any JSON object. Both pass through undecoded. */
  | { kind: "string" | "integer" | "number" | "boolean" | "json" | "object" | "duration" }
  | { kind: "array" | "map" | "oneOrMany"; of: TypeRef }
  | { kind: "struct" | "enum" | "union"; name: string };

export interface Field {
  /** The key on the wire. */
  wire: string;
  /** The key in camel case, without `_`, `$` or a prefix. A back end escapes its own keywords. */
  name: string;
  doc: string;
  type: TypeRef;
  /** Both eras require it. If not, null reads as absent, except in a `json` field, which keeps it. */
  required: boolean;
  /** Required, but null is one of its values. */
  nullable: boolean;
  /** A required list that reads as empty when it is absent or null. */
  emptyWhenAbsent: boolean;
  /** The runtime fills it in, so it is no argument of a method. */
  managed: boolean;
}

export interface Struct {
  kind: "struct";
  name: string;
  doc: string;
  /** Required fields first. Members that are neither these nor constants are kept as `extra`. */
  fields: Field[];
  /** Members with one possible value: always written, and skipped when read. */
  constants: { wire: string; value: string }[];
  /** The unions that it is a variant of. */
  unions: string[];
}

export interface Enum {
  kind: "enum";
  name: string;
  doc: string;
  /** A closed enum never goes on the wire. An open one keeps values that it does not know. */
  closed: boolean;
  values: { name: string; value: string }[];
}

/** Holds if the member at `path` exists, is not null, and is among `values` when there are any. */
export interface VariantTest {
  path: string[];
  values: string[];
}

export interface Variant {
  /** The struct's name. */
  name: string;
  /** A short name for languages whose variants have one: `text`, `resourceLink`. */
  label: string;
  /** The value of the union's tag. */
  tag?: string;
  tests: VariantTest[];
}

/** An object that is the first variant whose tests all hold, or else an unknown variant that keeps its JSON. */
export interface Union {
  kind: "union";
  name: string;
  doc: string;
  /** The member whose value alone picks the variant, if there is one. */
  tag?: string;
  variants: Variant[];
}

export type NamedType = Struct | Enum | Union;

export interface Topic {
  name: string;
  doc: string;
  /** Each type comes after those that it uses. */
  types: NamedType[];
  /** The types of other topics that it uses. */
  imports: { topic: string; names: string[] }[];
}

export interface Operation {
  name: string;
  doc: string;
  /** A public one becomes a method. The runtime sends the others. */
  public: boolean;
  method: string;
  /** What is sent in each era. Absent if the era has nothing for it. */
  legacyMethod?: string;
  modernMethod?: string;
  params: Struct;
  /** The method's arguments: the fields of `params` that are not managed. */
  args: Field[];
  result: Struct;
  returnsNothing: boolean;
  /** The field of the server's capabilities that announces it. */
  needs?: Field;
  /** The string field that the name header mirrors. */
  nameField?: Field;
  repeatable: boolean;
  /** The server may answer that it needs input. */
  takesInput: boolean;
  /** The server may answer with a task. */
  mayBeTask: boolean;
  /** Set if its results are cached: the boolean option that turns that on, and the notification methods that clear them. */
  cache?: { option?: string; clearedBy: string[] };
  /** The option that holds its idle timeout. */
  timeout: string;
  paging?: Paging;
}

export interface Paging {
  /** The iterator's name. */
  name: string;
  doc: string;
  items: Field;
  item: TypeRef;
  /** The iterator's arguments: the method's, without the cursor. */
  args: Field[];
  /** The result of `inspectCatalog` has a field of this name. */
  inCatalog: boolean;
}

export interface Notification {
  name: string;
  method: string;
}

export interface Option {
  name: string;
  doc: string;
  type: TypeRef;
  hasDefault: boolean;
  default?: string | number | boolean;
  /** A count or a duration, which must be above zero. */
  positive: boolean;
}

export interface Callback {
  name: string;
  doc: string;
  payload: TypeRef;
  /** The notification that it receives. Without one, the runtime calls it. */
  method?: string;
  /** The field of `SubscriptionFilter` that asks for that notification. */
  filter?: Field;
}

/** A callback that answers the server. It also gets the language's way of learning that the answer is no longer wanted. */
export interface Handler {
  name: string;
  doc: string;
  params: TypeRef;
  result: TypeRef;
}

export interface Constant {
  name: string;
  doc: string;
  type: TypeRef;
  value: string | number | string[];
}

export interface MessageParam {
  name: string;
  type: TypeRef;
}

export interface Message {
  name: string;
  /** The kind of error. Without one, the message is plain text. */
  kind?: string;
  params: MessageParam[];
  parts: ({ text: string } | { param: MessageParam })[];
}

/** An enum that only decisions use. */
export interface Choice {
  name: string;
  doc: string;
  values: string[];
}

export interface Classifier {
  /** The `Choice` that it returns. */
  name: string;
  doc: string;
  input: TypeRef;
  cases: { name: string; values: (string | number)[] }[];
  otherwise: string;
}

export interface Fact {
  name: string;
  doc: string;
  /** The `Choice` that it is. Without one, it is a boolean. */
  choice?: string;
}

export interface Rule {
  /** All must hold: the fact is among `values`, or a boolean equal to `is`. */
  conditions: { fact: Fact; values: string[]; is?: boolean }[];
  action: string;
  why: string;
}

export interface Decision {
  name: string;
  doc: string;
  facts: Fact[];
  /** The `Choice` that it returns. */
  actions: string;
  /** The first that matches wins. */
  rules: Rule[];
  /** The last row, which takes whatever is left. */
  otherwise: Rule;
}

export interface Model {
  package: Record<string, string>;
  features: Record<string, boolean>;
  /** Each topic comes after those that it imports. */
  topics: Topic[];
  types: NamedType[];
  operations: Operation[];
  notifications: Notification[];
  /** The methods of the notifications that clear anything from the cache. */
  changeNotices: string[];
  /** The methods of a legacy server's requests, which also tag modern requests for input. */
  serverRequests: Notification[];
  options: Option[];
  callbacks: Callback[];
  handlers: Handler[];
  /** The docs of the options whose type a template declares, by name. */
  nativeOptions: Record<string, string>;
  constants: Constant[];
  rpcCodes: { name: string; code: number }[];
  errorKinds: { name: string; value: string; doc: string }[];
  messages: Message[];
  choices: Choice[];
  classifiers: Classifier[];
  decisions: Decision[];
  vectors: Record<string, object[]>;
}
