#pragma once

#include <chrono>
#include <functional>
#include <stop_token>
#include <string_view>

#include "sextet/call.hpp"

namespace sextet::detail {

using Clock = std::chrono::steady_clock;
using TimePoint = Clock::time_point;
using Millis = std::chrono::milliseconds;

inline constexpr TimePoint never = TimePoint::max();

/// The time after a delay, which may be as long as `Millis::max()`.
TimePoint after(Millis delay, TimePoint start = Clock::now());

/// The time that is left, as `poll` takes it.
int millis_until(TimePoint time);

/// A delay that doubles with each failure.
Millis back_off(Millis first, int doublings);

/// Sleeps until the time has come or one of the tokens stops. A stop source thus also serves as a one-time event.
void sleep_until(TimePoint until, const std::stop_token& first, const std::stop_token& second = {},
                 const std::stop_token& third = {});

/// The caller's cancellation and deadline, which span all attempts of a call.
struct Interrupts {
  Interrupts(std::string_view called, const CallOptions& options);

  /// Throws if the call must end.
  void check() const;

  std::string_view method;
  const std::stop_token& stop;
  TimePoint deadline;
};

using OnAcknowledged = std::function<void(const SubscriptionFilter& granted)>;

/// A call on its way through the runtime.
struct Call {
  Call(std::string_view method, const CallOptions& given) : options(given), interrupts(method, given) {}
  Call(const CallOptions& given, const Interrupts& shared) : options(given), interrupts(shared) {}

  const CallOptions& options;
  Interrupts interrupts;
  /// What the tool's definition says, in place of the operation's.
  std::optional<bool> repeatable;
  /// The headers that mirror the tool's arguments.
  const Headers* mirrored = nullptr;
  /// Set for a listen request, which has no timeout once it is acknowledged.
  const OnAcknowledged* on_acknowledged = nullptr;
};

/// The options of what the client sends by itself.
inline const CallOptions& no_options() {
  static const CallOptions none;
  return none;
}

}  // namespace sextet::detail
