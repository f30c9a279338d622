#include "write.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace sextet::detail {

void append_quoted(std::string& out, std::string_view text) {
  constexpr std::string_view special = "\"\\\n\r\t";
  constexpr std::string_view letters = "\"\\nrt";
  constexpr std::string_view hex = "0123456789abcdef";
  out += '"';
  std::size_t start = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (byte >= ' ' && byte != '"' && byte != '\\') continue;
    out += text.substr(start, at - start);
    start = at + 1;
    if (const std::size_t index = special.find(text[at]); index != std::string_view::npos) {
      out += {'\\', letters[index]};
    } else {
      out += {'\\', 'u', '0', '0', hex[byte / 16], hex[byte % 16]};
    }
  }
  out += text.substr(start);
  out += '"';
}

void Writer::close_object(const JsonObject& extra) {
  if (!extra.empty()) item().text_ += members_of(extra);
  text_ += '}';
}

Writer& Writer::key(std::string_view name) {
  item().string(name);
  text_ += ':';
  return *this;
}

Writer& Writer::item() {
  if (text_.back() != '{' && text_.back() != '[') text_ += ',';
  return *this;
}

void Writer::number(double value) {
  if (!std::isfinite(value)) throw JsonError("a number is not finite");
  std::array<char, 32> digits{};
  text_.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
}

Json Writer::take() {
  Json json;
  json.text_ = std::move(text_);
  return json;
}

}  // namespace sextet::detail
