#include "call.hpp"

#include <algorithm>
#include <limits>

#include "generated/messages.hpp"

namespace sextet::detail {

TimePoint after(Millis delay, TimePoint start) {
  constexpr Millis century = std::chrono::years(100);
  return start + std::clamp(delay, Millis::zero(), century);
}

int millis_until(TimePoint time) {
  const Millis left = std::chrono::ceil<Millis>(time - Clock::now());
  return static_cast<int>(std::clamp<Millis::rep>(left.count(), 0, std::numeric_limits<int>::max()));
}

Interrupts::Interrupts(std::string_view called, const CallOptions& options)
    : method(called), stop(options.stop), deadline(options.deadline ? after(*options.deadline) : never) {}

void Interrupts::check() const {
  if (stop.stop_requested()) throw messages::call_cancelled(method);
  if (deadline != never && Clock::now() >= deadline) throw messages::deadline_passed(method);
}

}  // namespace sextet::detail
