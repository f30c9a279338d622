#include "output.hpp"

#include <cmath>
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "lowering.hpp"
#include "text.hpp"

namespace sextet::detail {
namespace {

using Adapter = valijson::adapters::NlohmannJsonAdapter;

constexpr int max_checked_depth = 128;

/// Makes 1.0 an integer, as it is to JSON Schema. Returns false for a value that valijson would misjudge.
bool normalise(nlohmann::json& value, int depth) {
  if (value.is_structured()) {
    const auto fits = [depth](nlohmann::json& part) { return normalise(part, depth + 1); };
    return depth < max_checked_depth && std::all_of(value.begin(), value.end(), fits);
  }
  if (value.is_discarded()) return false;
  if (!value.is_number()) return true;
  const auto number = value.get<double>();
  if (std::abs(number) >= 0x1p63) return false;
  if (value.is_number_float() && std::trunc(number) == number) value = static_cast<std::int64_t>(number);
  return true;
}

std::optional<std::string> find_problem(const valijson::Schema& schema, const Json& json) {
  auto value = nlohmann::json::parse(json.text(), nullptr, false);
  valijson::Validator validator;
  // Collecting errors costs much more, so a good value is checked without.
  if (!normalise(value, 0) || validator.validate(schema, Adapter(value), nullptr)) return std::nullopt;
  valijson::ValidationResults results;
  validator.validate(schema, Adapter(value), &results);
  valijson::ValidationResults::Error first;
  results.popError(first);
  if (first.description.ends_with('.')) first.description.pop_back();
  return concat({join(first.context, ""), ": ", first.description});
}

}  // namespace

Validator compile_validator(const JsonObject& schema) {
  const nlohmann::json lowered = lower_schema(nlohmann::json::parse(schema.text()));
  const auto compiled = std::make_shared<valijson::Schema>();
  // With no function to fetch documents, valijson reads none.
  valijson::SchemaParser(valijson::SchemaParser::kDraft7).populateSchema(Adapter(lowered), *compiled);
  return [compiled](const Json& value) { return find_problem(*compiled, value); };
}

}  // namespace sextet::detail
