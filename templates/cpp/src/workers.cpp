#include "workers.hpp"

#include "generated/messages.hpp"

namespace sextet::detail {

void Workers::start(std::function<void()> job) {
  const std::scoped_lock lock(mutex_);
  if (closed_) throw messages::client_closed();
  running_.remove_if(
      [](const auto& done) { return done.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
  running_.push_back(std::async(std::launch::async, std::move(job)));
}

void Workers::join() {
  std::unique_lock lock(mutex_);
  closed_ = true;
  const auto joined_on_return = std::exchange(running_, {});
  lock.unlock();
}

}  // namespace sextet::detail
