#pragma once

#include <chrono>
#include <functional>
#include <sextet/sextet.hpp>
#include <string>

namespace driver {

using Report = std::function<void(const std::string& event, const sextet::Json& value)>;

using Ask = std::function<sextet::Json(const sextet::Json& params, const std::stop_token& stop)>;

/// Calls a generated method by its name in the spec.
sextet::Json call_method(sextet::Client& client, const std::string& method, const sextet::Json& params,
                         const sextet::CallOptions& options);

sextet::Json round_trip(const std::string& type, const sextet::Json& value);

/// Sets an option by its name in the spec.
void set_option(sextet::ClientOptions& options, const std::string& name, const sextet::Json& value);

/// Sets a callback by its name in the spec.
void set_callback(sextet::ClientOptions& options, const std::string& name, const Report& report);

/// Sets a handler by its name in the spec.
void set_handler(sextet::ClientOptions& options, const std::string& name, const Ask& ask);

inline void assign(bool& target, const sextet::Json& value) { target = value.as_bool(); }
inline void assign(std::int64_t& target, const sextet::Json& value) { target = value.as_integer(); }
inline void assign(double& target, const sextet::Json& value) { target = value.as_number(); }
inline void assign(std::string& target, const sextet::Json& value) { target = value.as_string(); }
inline void assign(sextet::JsonObject& target, const sextet::Json& value) { target = value.as_object(); }

inline void assign(std::chrono::milliseconds& target, const sextet::Json& value) {
  target = std::chrono::milliseconds(value.as_integer());
}

template <class Named>
void assign(Named& target, const sextet::Json& value) {
  target = sextet::decode<Named>(value);
}

template <class Item>
void assign(std::vector<Item>& target, const sextet::Json& value) {
  for (const auto& item : value.items()) assign(target.emplace_back(), item);
}

template <class Item>
void assign(std::map<std::string, Item>& target, const sextet::Json& value) {
  for (const auto& [key, item] : value.members()) assign(target[key], item);
}

template <class Value>
void assign(std::optional<Value>& target, const sextet::Json& value) {
  assign(target.emplace(), value);
}

}  // namespace driver
