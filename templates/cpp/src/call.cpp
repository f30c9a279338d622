#include "call.hpp"

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <limits>
#include <mutex>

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

Millis back_off(Millis first, int doublings) {
  const double millis = std::ldexp(static_cast<double>(first.count()), doublings);
  return millis < 0x1p62 ? Millis(static_cast<Millis::rep>(millis)) : Millis::max();
}

void sleep_until(TimePoint until, const std::stop_token& first, const std::stop_token& second,
                 const std::stop_token& third) {
  std::mutex mutex;
  std::condition_variable changed;
  bool is_woken = false;
  const auto wake = [&] {
    const std::scoped_lock lock(mutex);
    is_woken = true;
    changed.notify_one();
  };
  const std::stop_callback on_first(first, wake);
  const std::stop_callback on_second(second, wake);
  const std::stop_callback on_third(third, wake);
  std::unique_lock lock(mutex);
  changed.wait_until(lock, until, [&] { return is_woken; });
}

Interrupts::Interrupts(std::string_view called, const CallOptions& options)
    : method(called), stop(options.stop), deadline(options.deadline ? after(*options.deadline) : never) {}

void Interrupts::check() const {
  if (stop.stop_requested()) throw messages::call_cancelled(method);
  if (deadline != never && Clock::now() >= deadline) throw messages::deadline_passed(method);
}

}  // namespace sextet::detail
