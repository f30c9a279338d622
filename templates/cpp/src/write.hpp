// What generated encoders are made of.
#pragma once

#include "sextet/json.hpp"
#include "sextet/open_enum.hpp"

namespace sextet::detail {

void append_quoted(std::string& out, std::string_view text);

/// Builds compact JSON, and puts the commas in.
class Writer {
 public:
  void open_object() { text_ += '{'; }
  void close_object(const JsonObject& extra = {});
  void open_array() { text_ += '['; }
  void close_array() { text_ += ']'; }
  /// Starts a member. Its value comes next.
  Writer& key(std::string_view name);
  /// Starts an item. Its value comes next.
  Writer& item();
  void string(std::string_view text) { append_quoted(text_, text); }
  void json(const Json& value) { text_ += value.text(); }
  void number(double value);
  Json take();

 private:
  std::string text_;
};

inline void write_value(Writer& out, bool value) { out.json(value); }
inline void write_value(Writer& out, std::int64_t value) { out.json(value); }
inline void write_value(Writer& out, double value) { out.number(value); }
inline void write_value(Writer& out, const std::string& value) { out.string(value); }
inline void write_value(Writer& out, const Json& value) { out.json(value); }

template <class Enum>
void write_value(Writer& out, const OpenEnum<Enum>& value) {
  out.string(to_string(value));
}

template <class Item>
void write_value(Writer& out, const std::vector<Item>& items) {
  out.open_array();
  for (const Item& item : items) write_value(out.item(), item);
  out.close_array();
}

template <class Item>
void write_value(Writer& out, const std::map<std::string, Item>& members) {
  out.open_object();
  for (const auto& [key, item] : members) write_value(out.key(key), item);
  out.close_object();
}

template <class Value>
void write_member(Writer& out, std::string_view key, const Value& value) {
  write_value(out.key(key), value);
}

template <class Value>
void write_member(Writer& out, std::string_view key, const std::optional<Value>& value) {
  if (value) write_value(out.key(key), *value);
}

template <class Value>
void write_nullable(Writer& out, std::string_view key, const std::optional<Value>& value) {
  write_member(out, key, value);
  if (!value) out.key(key).json(nullptr);
}

template <class Value>
Json to_json(const Value& value) {
  Writer out;
  write_value(out, value);
  return out.take();
}

/// The text between the braces of an object.
inline std::string_view members_of(const Json& object) { return object.text().substr(1, object.text().size() - 2); }

}  // namespace sextet::detail
