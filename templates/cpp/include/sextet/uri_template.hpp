#pragma once

#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace sextet {

/// The values for a URI template, each a string or a list.
using TemplateVariables = std::map<std::string, std::variant<std::string, std::vector<std::string>>>;

/// Fills in an RFC 6570 template, such as a resource template's `uri_template`. Values are escaped.
std::string expand_template(std::string_view pattern, const TemplateVariables& variables);

}  // namespace sextet
