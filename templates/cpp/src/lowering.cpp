#include "lowering.hpp"

#include <map>
#include <stdexcept>

#include "generated/messages.hpp"
#include "text.hpp"

namespace sextet::detail {
namespace {

using Node = nlohmann::json;
using Keywords = std::initializer_list<std::string_view>;

const Keywords copied_keywords = {"type",
                                  "enum",
                                  "const",
                                  "required",
                                  "minimum",
                                  "maximum",
                                  "exclusiveMinimum",
                                  "exclusiveMaximum",
                                  "minLength",
                                  "maxLength",
                                  "minItems",
                                  "maxItems",
                                  "uniqueItems",
                                  "minProperties",
                                  "maxProperties"};
/// valijson lacks most of these. Its multipleOf fails decimals, and std::regex overflows the stack on long texts.
const Keywords unchecked_keywords = {
    "pattern",          "patternProperties",     "multipleOf", "minContains", "maxContains",
    "unevaluatedItems", "unevaluatedProperties", "$dynamicRef"};
/// Their subschemas apply to the same value.
const Keywords list_keywords = {"allOf", "anyOf", "oneOf"};
const Keywords condition_keywords = {"not", "if", "then", "else"};

// valijson recurses, so these protect the stack, and the last bounds the work for one value.
constexpr int max_schema_depth = 128;
constexpr int max_depth_in_place = 32;
constexpr int max_steps_in_place = 10000;

bool is_draft_7(const Node& schema) {
  std::string dialect = schema.value("$schema", "");
  if (dialect.ends_with('#')) dialect.pop_back();
  const std::string_view path = std::string_view(dialect).substr(dialect.find(':') + 1);
  if (dialect.empty() || path == "//json-schema.org/draft/2020-12/schema") return false;
  if (path == "//json-schema.org/draft-07/schema") return true;
  throw std::invalid_argument(messages::dialect_unsupported(dialect));
}

class Lowering {
 public:
  /// Under a negation, leaving a keyword out would refuse more. So `loosens` leaves the negations out too.
  Lowering(const Node& root, bool loosens) : root_(root), is_draft_7_(is_draft_7(root)), loosens_(loosens) {}

  Node run() {
    Node lowered{{"allOf", Node::array({refer("#", 0)})}};
    if (has_inner_id_ && has_reference_) throw std::invalid_argument("it has references and an inner $id");
    lowered["definitions"] = std::move(definitions_);
    return lowered;
  }

  bool has_left_out = false;

 private:
  Node lower(const Node& schema, int depth) {
    if (depth > max_schema_depth) throw std::invalid_argument("it is nested too deeply");
    if (schema.is_boolean()) return schema.get<bool>() ? Node::object() : Node{{"not", Node::object()}};
    if (!schema.is_object()) throw std::invalid_argument("a subschema is no object");
    has_inner_id_ |= &schema != &root_ && schema.contains("$id");
    has_reference_ |= schema.contains("$ref");
    if (is_draft_7_ && schema.contains("$ref")) return {{"allOf", Node::array({refer(schema["$ref"], depth)})}};

    Node out = Node::object();
    Node parts = Node::array();
    for (const auto& [key, value] : schema.items()) {
      has_left_out |= contains(unchecked_keywords, key);
      if (contains(copied_keywords, key)) out[key] = value;
      if (contains(condition_keywords, key) && !loosens_) out[key] = lower(value, depth + 1);
      if (contains(list_keywords, key)) {
        parts.push_back({{loosens_ && key == "oneOf" ? "anyOf" : key, lower_each(value, depth)}});
      }
      // Directly in a definition, valijson would take this subschema for the definition itself.
      if (key == "propertyNames") parts.push_back({{key, lower(value, depth + 1)}});
      if (key == "$ref") parts.push_back(refer(value, depth));
      if (is_draft_7_ ? key == "dependencies" : key == "dependentRequired" || key == "dependentSchemas") {
        parts.push_back({{"dependencies", lower_dependencies(value, depth)}});
      }
    }
    if (!parts.empty()) out["allOf"] = std::move(parts);
    lower_members(schema, out, depth);
    lower_items(schema, out, depth);
    return out;
  }

  Node lower_each(Node schemas, int depth) {
    for (Node& schema : schemas) schema = lower(schema, depth + 1);
    return schemas;
  }

  Node lower_dependencies(Node dependencies, int depth) {
    for (Node& each : dependencies) each = lower(each.is_array() ? Node{{"required", each}} : each, depth + 1);
    return dependencies;
  }

  /// For the keywords on which valijson reports `false` in better words than a negation.
  Node lower_rest(const Node& schema, int depth) { return schema.is_boolean() ? schema : lower(schema, depth + 1); }

  void lower_members(const Node& schema, Node& out, int depth) {
    if (schema.contains("properties")) out["properties"] = lower_each(schema["properties"], depth);
    if (schema.contains("additionalProperties") && !schema.contains("patternProperties")) {
      out["additionalProperties"] = lower_rest(schema["additionalProperties"], depth);
    }
  }

  void lower_items(const Node& schema, Node& out, int depth) {
    const char* first = is_draft_7_ ? "items" : "prefixItems";
    const char* rest = is_draft_7_ ? "additionalItems" : "items";
    if (schema.contains(first) && schema[first].is_array()) {
      out["items"] = lower_each(schema[first], depth);
      if (schema.contains(rest)) out["additionalItems"] = lower(schema[rest], depth + 1);
    } else if (schema.contains("items")) {
      out["items"] = lower(schema["items"], depth + 1);
    }
    if (schema.contains("contains") && schema.value("minContains", 1) > 0) {
      out["contains"] = lower(schema["contains"], depth + 1);
    }
  }

  Node refer(const std::string& reference, int depth) {
    const auto [entry, is_new] = names_.try_emplace(reference, std::to_string(names_.size()));
    if (is_new) {
      Node lowered = lower(resolve(reference), depth + 1);
      definitions_[entry->second] = std::move(lowered);
    }
    return {{"$ref", "#/definitions/" + entry->second}};
  }

  [[nodiscard]] const Node& resolve(const std::string& reference) const {
    if (reference == "#" || reference.starts_with("#/")) {
      const Node::json_pointer pointer(reference.substr(1));
      if (root_.contains(pointer)) return root_[pointer];
    }
    throw std::invalid_argument(concat({"the reference ", reference, " cannot be resolved"}));
  }

  const Node& root_;
  bool is_draft_7_;
  bool loosens_;
  bool has_inner_id_ = false;
  bool has_reference_ = false;
  std::map<std::string, std::string> names_;
  Node definitions_ = Node::object();
};

/// A loop of references that never goes into the value would never end.
void check_loops(const Node& root, const Node& schema, int depth, int& steps) {
  if (depth > max_depth_in_place || ++steps > max_steps_in_place) throw std::invalid_argument("its references loop");
  for (const auto& [key, value] : schema.items()) {
    if (key == "$ref")
      check_loops(root, root[Node::json_pointer(value.get<std::string>().substr(1))], depth + 1, steps);
    if (contains(condition_keywords, key)) check_loops(root, value, depth + 1, steps);
    if (!contains(list_keywords, key) && key != "dependencies") continue;
    for (const Node& part : value) check_loops(root, part, depth + 1, steps);
  }
}

}  // namespace

Node lower_schema(const Node& schema) {
  Lowering exact(schema, false);
  Node lowered = exact.run();
  if (exact.has_left_out) lowered = Lowering(schema, true).run();
  for (const Node& definition : lowered["definitions"]) {
    int steps = 0;
    check_loops(lowered, definition, 0, steps);
  }
  return lowered;
}

}  // namespace sextet::detail
