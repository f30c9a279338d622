#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sextet {

namespace detail {
class Reader;
class Writer;
}  // namespace detail

class JsonObject;
struct JsonMember;

/// Text that is not JSON, or JSON that does not have the shape that was asked for.
class JsonError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The six kinds of JSON value.
enum class JsonType { null, boolean, number, string, array, object };

/// Any JSON value, held as compact text and decoded only on request. The accessors throw `JsonError`.
class Json {
 public:
  /// Null.
  Json() = default;
  /// Null.
  Json(std::nullptr_t) {}
  /// A string. To read JSON text, use `parse`.
  Json(std::string_view value);
  /// A string.
  Json(const std::string& value) : Json(std::string_view(value)) {}
  /// A string.
  Json(const char* value) : Json(std::string_view(value)) {}
  /// An object, as in `{{"shard", 3}}`.
  Json(std::initializer_list<JsonMember> members);

  /// A boolean or an integer.
  template <std::integral Integer>
  Json(Integer value) {
    if constexpr (std::same_as<Integer, bool>) {
      text_ = value ? "true" : "false";
    } else {
      text_ = std::to_string(value);
    }
  }

  /// A number, which must be finite.
  template <std::floating_point Number>
  Json(Number value) : Json(number(static_cast<double>(value))) {}

  /// An array.
  template <std::convertible_to<Json> Item>
  Json(const std::vector<Item>& items) : Json(array(std::vector<Json>(items.begin(), items.end()))) {}

  /// An object.
  template <std::convertible_to<Json> Item>
  Json(const std::map<std::string, Item>& members) : text_("{}") {
    for (const auto& [key, value] : members) append_member(key, value);
  }

  /// An array, as in `Json::array({1, "two"})`.
  static Json array(const std::vector<Json>& items);
  /// Checks JSON text and keeps it.
  static Json parse(std::string_view text);

  /// The value as JSON, on one line.
  [[nodiscard]] std::string_view text() const noexcept { return text_.empty() ? "null" : std::string_view(text_); }
  /// Which kind of value this is.
  [[nodiscard]] JsonType type() const noexcept;
  /// The value of a boolean.
  [[nodiscard]] bool as_bool() const;
  /// The value of a whole number that fits 64 bits.
  [[nodiscard]] std::int64_t as_integer() const;
  /// The nearest double to a number.
  [[nodiscard]] double as_number() const;
  /// The value of a string.
  [[nodiscard]] std::string as_string() const;
  /// An object, as the type that says so.
  [[nodiscard]] JsonObject as_object() const;
  /// The items of an array.
  [[nodiscard]] std::vector<Json> items() const;
  /// The members of an object, in their order.
  [[nodiscard]] std::vector<JsonMember> members() const;
  /// A member of an object, if it is there.
  [[nodiscard]] std::optional<Json> find(std::string_view key) const;
  /// A member of an object, which must be there.
  Json operator[](std::string_view key) const;

  /// Compares the texts, so the order of members and the spelling of numbers count.
  friend bool operator==(const Json& left, const Json& right) noexcept { return left.text() == right.text(); }
  /// Prints the text.
  friend std::ostream& operator<<(std::ostream& out, const Json& value);

 private:
  friend class JsonObject;
  friend class detail::Reader;
  friend class detail::Writer;

  static Json number(double value);
  void append_member(std::string_view key, const Json& value);

  std::string text_;
};

/// One member of an object.
struct JsonMember {
  /// Pairs a key with its value.
  JsonMember(std::string name, Json json) : key(std::move(name)), value(std::move(json)) {}

  /// The member's name.
  std::string key;
  /// The member's value.
  Json value;
};

/// A `Json` that is an object.
class JsonObject : public Json {
 public:
  /// An empty object. It allocates nothing.
  JsonObject() { text_ = "{}"; }
  /// An object, as in `{{"shard", 3}}`.
  JsonObject(std::initializer_list<JsonMember> members) : Json(members) {}

  /// Checks JSON text that holds an object, and keeps it.
  static JsonObject parse(std::string_view text);

  /// Whether it has no members.
  [[nodiscard]] bool empty() const noexcept { return text_.size() <= 2; }

  /// Adds a member at the end, without looking for another of that name.
  JsonObject& append(std::string_view key, const Json& value) {
    append_member(key, value);
    return *this;
  }
};

/// Reads one of the protocol's types, such as `Tool`. Throws `JsonError` if the value does not fit.
template <class Type>
Type decode(const Json& json);

/// Writes one of the protocol's types as it goes on the wire.
template <class Type>
Json encode(const Type& value);

}  // namespace sextet
