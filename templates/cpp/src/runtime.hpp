#pragma once

#include "cache.hpp"
#include "generated/operations.hpp"
#include "subscriptions.hpp"
#include "tools.hpp"

namespace sextet::detail {

/// Puts the parts of a client together, and sends each call and each notice to those that it concerns.
/// It must be closed before its last owner lets go.
class Runtime final : public std::enable_shared_from_this<Runtime>, private SessionEvents {
 public:
  Runtime(ClientOptions settings, const WireFactory& create_wire);

  template <class Params, class Result>
  Result invoke(const TypedOperation<Params, Result>& operation, const Params& params, const CallOptions& options) {
    // A callback may destroy the client during the call.
    const auto self = shared_from_this();
    const Call call(operation.method, options);
    const auto fetch_result = [&] {
      Result result;
      fetch(operation, operation.encode(params), call, read_into(result));
      return result;
    };
    if constexpr (std::is_same_v<decltype(&operation), decltype(&operations::call_tool)>) {
      if (&operation == &operations::call_tool) return *tools.call(params, call, false).result;
    }
    if constexpr (std::is_same_v<decltype(&operation), decltype(&operations::list_tools)>) {
      if (&operation == &operations::list_tools) return index.learn(call, fetch_result);
    }
    return fetch_result();
  }

  Session session;
  Cache cache;
  Tasks tasks;
  ToolIndex index;
  Tools tools;
  Subscriptions subscriptions;

 private:
  void fetch(const Operation& operation, const Payload& payload, const Call& call, ResultReader read);
  /// A whole list. It is empty if the server does not have it.
  template <class Params, class Page, class Item>
  std::vector<Item> list_all(const TypedOperation<Params, Page>& list, std::vector<Item> Page::* items,
                             const CallOptions& options);

  void on_notification(std::string_view method, std::string_view params) override;
  void on_connected() override { subscriptions.on_connected(); }
  void on_disconnected(const Error& error) override;
  /// Drops what a notification of this method puts out of date.
  void forget(std::string_view method);
  void forget_all();
};

}  // namespace sextet::detail
