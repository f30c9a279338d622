#pragma once

#include <chrono>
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

/// The caller's cancellation and deadline, which span all attempts of a call.
struct Interrupts {
  Interrupts(std::string_view called, const CallOptions& options);

  /// Throws if the call must end.
  void check() const;

  std::string_view method;
  const std::stop_token& stop;
  TimePoint deadline;
};

}  // namespace sextet::detail
