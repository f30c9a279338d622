#include "sextet/uri_template.hpp"

#include <array>
#include <charconv>

#include "generated/messages.hpp"
#include "text.hpp"

namespace sextet {
namespace detail {
namespace {

/// A column of the table in RFC 6570, appendix A.
struct Operator {
  char symbol;
  std::string_view first;
  std::string_view separator;
  bool named;
  std::string_view if_empty;
  bool allows_reserved;
};

constexpr Operator simple_operator{'\0', "", ",", false, "", false};
constexpr std::array<Operator, 7> operators{{
    {'+', "", ",", false, "", true},
    {'#', "#", ",", false, "", true},
    {'.', ".", ".", false, "", false},
    {'/', "/", "/", false, "", false},
    {';', ";", ";", true, "", false},
    {'?', "?", "&", true, "=", false},
    {'&', "&", "&", true, "=", false},
}};

struct Variable {
  std::string_view name;
  bool explodes = false;
  std::size_t max_length = std::string_view::npos;
};

bool starts_with_escape(std::string_view text) {
  const auto is_hex = [](char c) { return is_one_of(c, "0123456789ABCDEFabcdef"); };
  return text.size() >= 3 && text[0] == '%' && is_hex(text[1]) && is_hex(text[2]);
}

std::string percent_encode(std::string_view text, bool allows_reserved) {
  constexpr std::string_view hex = "0123456789ABCDEF";
  std::string encoded;
  for (; !text.empty(); text.remove_prefix(1)) {
    const char c = text.front();
    const bool is_reserved = is_one_of(c, ":/?#[]@!$&'()*+,;=") || starts_with_escape(text);
    if (is_alphanumeric(c) || is_one_of(c, "-._~") || (allows_reserved && is_reserved)) {
      encoded += c;
    } else {
      const auto byte = static_cast<unsigned char>(c);
      encoded += {'%', hex[byte / 16], hex[byte % 16]};
    }
  }
  return encoded;
}

/// A prefix counts characters, not bytes.
std::string_view first_characters(std::string_view text, std::size_t count) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool starts_character = (static_cast<unsigned char>(text[at]) & 0xC0U) != 0x80U;
    if (starts_character && count-- == 0) return text.substr(0, at);
  }
  return text;
}

Variable parse_variable(std::string_view text) {
  Variable variable{.name = text};
  if (text.ends_with('*')) {
    variable = {.name = text.substr(0, text.size() - 1), .explodes = true};
  } else if (const std::size_t colon = text.find(':'); colon != std::string_view::npos) {
    variable.name = text.substr(0, colon);
    const char* const last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data() + colon + 1, last, variable.max_length);
    if (error != std::errc() || end != last || variable.max_length < 1 || variable.max_length > 9999) {
      throw std::invalid_argument(concat({"the prefix of ", variable.name, " is not from 1 to 9999"}));
    }
  }
  // The RFC has no hyphen in names, but servers use it.
  const auto fits = [](char c) { return is_alphanumeric(c) || is_one_of(c, "_.%-"); };
  if (variable.name.empty() || !std::all_of(variable.name.begin(), variable.name.end(), fits)) {
    throw std::invalid_argument(concat({"\"", text, "\" is not a variable"}));
  }
  return variable;
}

/// Adds the parts that the operator's separator will join.
void expand_variable(const Operator& op, const Variable& variable, const TemplateVariables& variables,
                     std::vector<std::string>& parts) {
  const auto found = variables.find(std::string(variable.name));
  if (found == variables.end()) return;
  const auto add = [&](const std::string& value) {
    parts.push_back(op.named ? concat({variable.name, value.empty() ? op.if_empty : "=", value}) : value);
  };
  if (const auto* text = std::get_if<std::string>(&found->second)) {
    return add(percent_encode(first_characters(*text, variable.max_length), op.allows_reserved));
  }
  if (variable.max_length != std::string_view::npos) {
    throw std::invalid_argument(concat({variable.name, " is a list, which has no prefix"}));
  }
  auto items = std::get<std::vector<std::string>>(found->second);
  for (std::string& item : items) item = percent_encode(item, op.allows_reserved);
  if (variable.explodes) {
    for (const std::string& item : items) add(item);
  } else if (!items.empty()) {
    add(join(items, ","));
  }
}

std::string expand_expression(std::string_view expression, const TemplateVariables& variables) {
  Operator op = simple_operator;
  for (const Operator& candidate : operators) {
    if (expression.starts_with(candidate.symbol)) op = candidate;
  }
  std::vector<std::string> parts;
  for (std::size_t start = op.symbol == '\0' ? 0 : 1; start <= expression.size();) {
    const std::size_t end = std::min(expression.find(',', start), expression.size());
    expand_variable(op, parse_variable(expression.substr(start, end - start)), variables, parts);
    start = end + 1;
  }
  return parts.empty() ? "" : concat({op.first, join(parts, op.separator)});
}

std::string expand(std::string_view rest, const TemplateVariables& variables) {
  std::string uri;
  while (true) {
    const std::size_t open = rest.find_first_of("{}");
    uri += percent_encode(rest.substr(0, open), true);
    if (open == std::string_view::npos) return uri;
    const std::size_t close = rest.find('}', open);
    if (close == open || close == std::string_view::npos) throw std::invalid_argument("a brace has no partner");
    uri += expand_expression(rest.substr(open + 1, close - open - 1), variables);
    rest.remove_prefix(close + 1);
  }
}

}  // namespace
}  // namespace detail

std::string expand_template(std::string_view pattern, const TemplateVariables& variables) {
  try {
    return detail::expand(pattern, variables);
  } catch (const std::invalid_argument& error) {
    throw detail::messages::bad_template(pattern, error.what());
  }
}

}  // namespace sextet
