#include "param_headers.hpp"

#include <cmath>
#include <deque>
#include <set>

#include "generated/constants.hpp"
#include "generated/decisions.hpp"
#include "generated/messages.hpp"
#include "headers.hpp"
#include "read.hpp"

namespace sextet::detail {
namespace {

/// A part of a schema. It has a path only while a chain of `properties` leads to it.
struct Subschema {
  Json json;
  std::optional<std::vector<std::string>> path{};
};

/// Spares the walk through most schemas. A key can hide only behind an escape.
bool may_have_header(const Json& part) {
  const auto has = [&](std::string_view text) { return part.text().find(text) != std::string_view::npos; };
  return has(constants::param_header_key) || has("\\u00");
}

bool is_primitive(const Json& schema) {
  const Json type = schema.find("type").value_or(nullptr);
  std::vector<Json> types = type.type() == JsonType::array ? type.items() : std::vector<Json>(1, type);
  std::erase(types, Json("null"));
  return types.size() == 1 && types[0].type() == JsonType::string &&
         contains(constants::param_header_types, types[0].as_string());
}

std::optional<std::string> header_problem(const Subschema& schema, const std::string& name, bool is_repeated) {
  const ParamHeaderFacts facts{
      .reachable = schema.path && !schema.path->empty(),
      .is_token = is_header_name(name),
      .repeated = is_repeated,
      .primitive = is_primitive(schema.json),
  };
  const Json quoted(name);
  switch (decide_param_header(facts)) {
    case ParamHeaderAction::fail_unreachable:
      return messages::header_unreachable(quoted.text());
    case ParamHeaderAction::fail_token:
      return messages::header_not_token(quoted.text());
    case ParamHeaderAction::fail_repeated:
      return messages::header_repeated(quoted.text());
    case ParamHeaderAction::fail_type:
      return messages::header_wrong_type(quoted.text());
    case ParamHeaderAction::mirror:
      break;
  }
  return std::nullopt;
}

std::string header_text(const std::string& name, const Json& scalar) {
  if (scalar.type() == JsonType::string) return scalar.as_string();
  const std::string_view text = scalar.text();
  if (scalar.type() == JsonType::boolean) return std::string(text);
  // A number that no double can hold leaves this as it is.
  double number = HUGE_VAL;
  std::from_chars(text.data(), text.data() + text.size(), number);
  if (std::abs(number) >= 0x1p53) throw messages::unsafe_header_integer(name);
  return std::trunc(number) == number ? std::to_string(static_cast<std::int64_t>(number)) : std::string(text);
}

}  // namespace

std::variant<ParamHeaders, std::string> find_param_headers(const JsonObject& input_schema) {
  ParamHeaders headers;
  std::set<std::string> taken;
  std::deque<Subschema> waiting;
  for (waiting.push_back({input_schema, std::vector<std::string>()}); !waiting.empty(); waiting.pop_front()) {
    const Subschema& schema = waiting.front();
    if (!may_have_header(schema.json)) continue;
    if (schema.json.type() == JsonType::array) {
      for (Json& item : schema.json.items()) waiting.push_back({std::move(item)});
    }
    if (schema.json.type() != JsonType::object) continue;
    for (auto& [key, value] : schema.json.members()) {
      if (key == "properties" && value.type() == JsonType::object) {
        for (auto& [name, member] : value.members()) {
          waiting.push_back({std::move(member), schema.path});
          if (schema.path) waiting.back().path->push_back(name);
        }
      } else if (key == constants::param_header_key) {
        const std::string name = value.type() == JsonType::string ? value.as_string() : "";
        if (auto problem = header_problem(schema, name, !taken.insert(lower_case(name)).second)) return *problem;
        headers[name] = *schema.path;
      } else if (!contains(constants::schema_data_keys, key)) {
        waiting.push_back({std::move(value)});
      }
    }
  }
  return headers;
}

Headers mirror_arguments(const ParamHeaders& headers, const JsonObject& arguments) {
  Headers mirrored;
  for (const auto& [name, path] : headers) {
    const auto value = value_at(arguments, path);
    if (!value || value->type() == JsonType::array || value->type() == JsonType::object) continue;
    mirrored[concat({constants::param_header_prefix, lower_case(name)})] =
        encode_header_value(header_text(name, *value));
  }
  return mirrored;
}

}  // namespace sextet::detail
