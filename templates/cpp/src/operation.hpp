#pragma once

#include <chrono>
#include <string_view>

#include "generated/codecs.hpp"
#include "generated/messages.hpp"
#include "sextet/generated/options.hpp"

namespace sextet::detail {

using TimeoutOption = std::chrono::milliseconds ClientOptions::*;

/// What the runtime knows of one method. The instances are generated.
struct Operation {
  std::string_view method;
  /// What is sent in each era. It is empty if the era has nothing.
  std::string_view legacy_method{};
  std::string_view modern_method{};
  bool (*is_offered)(const ServerCapabilities&) = nullptr;
  bool repeatable;
  bool takes_input;
  bool may_be_task;
  /// If its results are cached: the option that turns that on, if any, and a test for the notices that clear them.
  bool ClientOptions::* cache_option = nullptr;
  bool (*is_cleared_by)(std::string_view) = nullptr;
  TimeoutOption timeout;
  /// For a list: where a page has its items, and a function that throws if the text of one is malformed.
  std::string_view items_key{};
  void (*check_item)(std::string_view) = nullptr;
};

/// The params of a request, ready for every attempt.
struct Payload {
  Json params;
  /// What the name header mirrors.
  const std::string* name;
};

template <class Params, class Result>
struct TypedOperation : Operation {
  [[nodiscard]] Payload encode(const Params& params) const try {
    return {to_json(params), name_of == nullptr ? nullptr : name_of(params)};
  } catch (const JsonError& error) {
    throw messages::bad_params(method, error.what());
  }

  const std::string* (*name_of)(const Params&) = nullptr;
};

template <auto capability>
bool announces(const ServerCapabilities& capabilities) {
  return (capabilities.*capability).has_value();
}

template <auto field, class Params>
const std::string* mirror(const Params& params) {
  if constexpr (requires { (params.*field).has_value(); }) {
    return params.*field ? &*(params.*field) : nullptr;
  } else {
    return &(params.*field);
  }
}

template <class Item>
void check_item(std::string_view text) {
  read_text<Item>(text, "the item");
}

}  // namespace sextet::detail
