#include "pool.hpp"

#include "generated/constants.hpp"

namespace sextet::detail {
namespace {

/// Each channel holds three descriptors, so a burst of calls must not leave all of its channels behind.
constexpr std::size_t max_kept_channels = 64;

}  // namespace

std::unique_ptr<Channel> Pool::take() {
  while (auto channel = take_idle()) {
    if (!channel->exchange.is_stale()) return channel;
  }
  // A stream usually ends just after its response, so by now it probably has.
  if (auto channel = take_draining(never)) {
    channel->loop.perform();
    if (channel->exchange.is_done() && !channel->exchange.is_stale()) return channel;
    const std::scoped_lock lock(mutex_);
    const bool is_wanted = !channel->exchange.is_done() && !closed_ && next_sweep_ != never;
    if (is_wanted) draining_.push_front(std::move(channel));
  }
  return std::make_unique<Channel>(endpoint_, settings_);
}

bool Pool::give(std::unique_ptr<Channel> channel) {
  const std::scoped_lock lock(mutex_);
  if (closed_) return false;
  if (channel->exchange.is_done()) {
    if (idle_.size() < max_kept_channels) idle_.push_back(std::move(channel));
    return false;
  }
  channel->drain_limit = after(constants::stream_drain);
  draining_.push_back(std::move(channel));
  if (draining_.size() > max_kept_channels) draining_.pop_front();
  if (next_sweep_ != never) return false;
  next_sweep_ = draining_.front()->drain_limit;
  return true;
}

TimePoint Pool::sweep() {
  const TimePoint now = Clock::now();
  while (auto channel = take_draining(now)) {
    channel->loop.perform();
    if (channel->exchange.is_done()) give(std::move(channel));
  }
  const std::scoped_lock lock(mutex_);
  if (next_sweep_ <= now) next_sweep_ = draining_.empty() ? never : draining_.front()->drain_limit;
  return next_sweep_;
}

void Pool::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  idle_.clear();
  draining_.clear();
}

std::unique_ptr<Channel> Pool::take_idle() {
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) return nullptr;
  auto channel = std::move(idle_.back());
  idle_.pop_back();
  return channel;
}

std::unique_ptr<Channel> Pool::take_draining(TimePoint due_by) {
  const std::scoped_lock lock(mutex_);
  if (draining_.empty() || draining_.front()->drain_limit > due_by) return nullptr;
  auto channel = std::move(draining_.front());
  draining_.pop_front();
  return channel;
}

}  // namespace sextet::detail
