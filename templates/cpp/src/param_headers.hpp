#pragma once

#include <variant>

#include "sextet/error.hpp"

namespace sextet::detail {

/// The arguments that are mirrored into HTTP headers, so that a gateway can route without reading the body.
/// It has the path of the argument for each header name.
using ParamHeaders = std::map<std::string, std::vector<std::string>>;

/// Returns the headers of an input schema, or what is wrong with one of them.
std::variant<ParamHeaders, std::string> find_param_headers(const JsonObject& input_schema);

/// The headers for one call. An argument that is absent, null or no scalar has none.
Headers mirror_arguments(const ParamHeaders& headers, const JsonObject& arguments);

}  // namespace sextet::detail
