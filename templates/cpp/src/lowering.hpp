#pragma once

#include <nlohmann/json.hpp>

namespace sextet::detail {

/// Rewrites a 2020-12 or draft-07 schema in the part of draft-07 that valijson checks rightly. The outcome accepts
/// whatever the schema accepts, and has only references into itself. Throws if the schema cannot be used.
nlohmann::json lower_schema(const nlohmann::json& schema);

}  // namespace sextet::detail
