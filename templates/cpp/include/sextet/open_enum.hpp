#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace sextet {

/// A value of an open enum that this SDK knows, such as `Role::user`.
template <class Enum>
struct Known {
  /// The value on the wire.
  std::string_view text;
};

/// The base of enums that keep the values that they do not know.
template <class Enum>
class OpenEnum {
 public:
  /// The empty text, which is no known value.
  OpenEnum() = default;
  /// A known value.
  OpenEnum(Known<Enum> known) : text_(known.text) {}
  /// Any value, by its text on the wire.
  explicit OpenEnum(std::string text) : text_(std::move(text)) {}

  /// The value on the wire.
  friend const std::string& to_string(const OpenEnum& value) noexcept { return value.text_; }
  friend bool operator==(const OpenEnum&, const OpenEnum&) = default;

 private:
  std::string text_;
};

}  // namespace sextet
