// What generated decoders are made of. Each throws a JsonError that names the place.
#pragma once

#include <type_traits>

#include "function_ref.hpp"
#include "sextet/json.hpp"
#include "sextet/open_enum.hpp"

namespace sextet::detail {

using Place = const char*;

/// One value in a text that is being read from front to back. It can be taken once, or be left.
class Reader {
 public:
  struct Cursor;
  using Path = std::initializer_list<std::string_view>;

  static void parse(std::string_view text, FunctionRef<void(Reader&)> visit);

  explicit Reader(Cursor& cursor) : cursor_(cursor) {}

  [[nodiscard]] JsonType type() const;
  [[nodiscard]] bool is_null() const;

  bool boolean(Place place);
  std::int64_t integer(Place place);
  double number(Place place);
  std::string string(Place place);
  void items(Place place, FunctionRef<void(Reader&)> visit);
  void members(Place place, FunctionRef<void(std::string_view, Reader&)> visit);
  Json json();
  JsonObject object(Place place);
  /// The value's part of the text that was given to `parse`. Its inside is not checked.
  std::string_view skip();

  /// Whether a member exists and is not null. Looking does not take the value.
  bool has(Path path);
  /// A member that is a string. Looking does not take the value.
  std::optional<std::string> text_at(Path path);

 private:
  void look(const std::string_view* key, const std::string_view* end, FunctionRef<void(Reader&)> visit);
  void validate(int depth);

  Cursor& cursor_;
};

JsonType type_of(char first) noexcept;
bool is_utf8(std::string_view bytes);
/// The bytes as text, with U+FFFD for each that is not UTF-8.
std::string to_utf8(std::string_view bytes);

/// The value at the end of a path of keys, unless it is absent or null.
template <class Keys = Reader::Path>
std::optional<Json> value_at(Json value, const Keys& path) {
  for (const std::string_view key : path) {
    if (value.type() != JsonType::object) return std::nullopt;
    value = value.find(key).value_or(nullptr);
  }
  if (value.type() == JsonType::null) return std::nullopt;
  return value;
}

JsonError not_utf8();
[[noreturn]] void fail_missing(Place place);
[[noreturn]] void fail_mismatch(Place place, std::string_view wanted);

inline void read_value(Reader& in, Place place, bool& out) { out = in.boolean(place); }
inline void read_value(Reader& in, Place place, std::int64_t& out) { out = in.integer(place); }
inline void read_value(Reader& in, Place place, double& out) { out = in.number(place); }
inline void read_value(Reader& in, Place place, std::string& out) { out = in.string(place); }
inline void read_value(Reader& in, Place /*place*/, Json& out) { out = in.json(); }
inline void read_value(Reader& in, Place place, JsonObject& out) { out = in.object(place); }

template <class Enum>
void read_value(Reader& in, Place place, OpenEnum<Enum>& out) {
  out = OpenEnum<Enum>(in.string(place));
}

template <class Item>
void read_value(Reader& in, Place place, std::vector<Item>& out) {
  out.clear();
  in.items(place, [&](Reader& value) {
    if constexpr (std::is_same_v<Item, bool>) {
      out.push_back(value.boolean(place));
    } else {
      read_value(value, place, out.emplace_back());
    }
  });
}

template <class Item>
void read_value(Reader& in, Place place, std::map<std::string, Item>& out) {
  in.members(place, [&](std::string_view key, Reader& value) { read_value(value, place, out[std::string(key)]); });
}

/// Null reads as absent, except in free-form JSON.
template <class Value>
void read_value(Reader& in, Place place, std::optional<Value>& out) {
  if (std::is_same_v<Value, Json> || !in.is_null()) read_value(in, place, out.emplace());
}

template <class Value>
void read_required(Reader& in, Place place, Value& out, bool& found) {
  read_value(in, place, out);
  found = true;
}

template <class Value>
void read_or_empty(Reader& in, Place place, Value& out) {
  if (!in.is_null()) read_value(in, place, out);
}

template <class Enum>
Enum read_closed_enum(Reader& in, Place place, std::initializer_list<Enum> values) {
  const std::string text = in.string(place);
  for (const Enum value : values) {
    if (to_string(value) == text) return value;
  }
  fail_mismatch(place, "a known value");
}

template <class Value>
Value read_text(std::string_view text, Place place) {
  Value value{};
  Reader::parse(text, [&](Reader& in) { read_value(in, place, value); });
  return value;
}

}  // namespace sextet::detail
