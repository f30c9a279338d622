#pragma once

#include <functional>
#include <optional>

#include "sextet/json.hpp"

namespace sextet::detail {

/// Says what is wrong with a value, or returns nothing. Any thread may call it.
using Validator = std::function<std::optional<std::string>(const Json&)>;

/// Throws a `std::exception` if the schema cannot be used.
Validator compile_validator(const JsonObject& schema);

}  // namespace sextet::detail
