import { snakeCase } from "change-case";
import type { Field, TypeRef } from "../../model/model.ts";

/** The keywords, and the lower-case macros that a user's other headers may define. */
const KEYWORDS = new Set(
  `alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class co_await
  co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype default delete do
  double dynamic_cast else enum explicit export extern false float for friend goto if inline int long mutable namespace
  new noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires return
  short signed sizeof static static_assert static_cast struct switch template this thread_local throw true try typedef
  typeid typename typeof union unsigned using virtual void volatile wchar_t while xor xor_eq
  assert errno linux stderr stdin stdout unix`.split(/\s+/),
);

/** Generated functions have parameters of their own with these names. */
const OWN_PARAMETERS = new Set(["details", "options"]);

const SCALARS = {
  string: "std::string",
  integer: "std::int64_t",
  number: "double",
  boolean: "bool",
  json: "Json",
  object: "JsonObject",
  duration: "std::chrono::milliseconds",
};

export function identifier(name: string): string {
  const snake = snakeCase(name);
  return KEYWORDS.has(snake) ? `${snake}_` : snake;
}

export function parameter(name: string): string {
  return OWN_PARAMETERS.has(name) ? `${name}_` : identifier(name);
}

export function typeName(type: TypeRef): string {
  switch (type.kind) {
    case "array":
      return `std::vector<${typeName(type.of)}>`;
    case "map":
      return `std::map<std::string, ${typeName(type.of)}>`;
    case "oneOrMany":
      throw new Error("The C++ SDK has no type for a value that is one item or a list");
    case "struct":
    case "enum":
    case "union":
      return type.name;
    default:
      return SCALARS[type.kind];
  }
}

export function fieldType({ type, required, nullable }: Field): string {
  return required && !nullable ? typeName(type) : `std::optional<${typeName(type)}>`;
}

/** `std::optional` cannot be written as `{{"key", value}}`, so such an argument defaults to empty instead. */
export function isBraced({ type, nullable }: Field): boolean {
  return !nullable && (type.kind === "object" || type.kind === "map");
}

export function argumentType(field: Field): string {
  return isBraced(field) ? typeName(field.type) : fieldType(field);
}
