#pragma once

#include "session.hpp"

namespace sextet::detail {

/// Why the server would not report on each URI or list.
using Refusals = std::map<std::string, Error>;
/// `retry` is the wait that the server asked for.
using OnListenerEnd = std::function<void(ListenerEnd end, const Error& error, std::optional<Millis> retry)>;

ListenerEnd end_of(const Failure& failure);

/// Keeps one connection's subscriptions in step with a filter, in the way of its era. One thread may use it.
class Listener {
 public:
  virtual ~Listener() = default;

  /// Returns when the server has confirmed the filter. It throws `Error` or `Lost` if the whole of it fails.
  virtual Refusals update(const SubscriptionFilter& filter) = 0;
};

/// Its streams end when it is destroyed or `dropped` stops. `on_end` hears of those that end by themselves.
std::unique_ptr<Listener> new_listener(Session& session, const std::shared_ptr<Link>& link,
                                       const std::stop_token& dropped, const OnListenerEnd& on_end);

}  // namespace sextet::detail
