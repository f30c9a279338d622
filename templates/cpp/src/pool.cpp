#include "pool.hpp"

#include "generated/constants.hpp"

namespace sextet::detail {
namespace {

/// Each lane holds three descriptors, so a burst of calls must not leave all of its lanes behind.
constexpr std::size_t max_kept_lanes = 64;

}  // namespace

std::unique_ptr<Lane> Pool::take() {
  while (auto lane = take_idle()) {
    if (!lane->exchange.is_stale()) return lane;
  }
  // A stream usually ends just after its response, so by now it probably has.
  if (auto lane = take_draining(never)) {
    lane->loop.perform();
    if (lane->exchange.is_done() && !lane->exchange.is_stale()) return lane;
    const std::scoped_lock lock(mutex_);
    const bool is_wanted = !lane->exchange.is_done() && !closed_ && next_sweep_ != never;
    if (is_wanted) draining_.push_front(std::move(lane));
  }
  return std::make_unique<Lane>(route_);
}

bool Pool::give(std::unique_ptr<Lane> lane) {
  const std::scoped_lock lock(mutex_);
  if (closed_) return false;
  if (lane->exchange.is_done()) {
    if (idle_.size() < max_kept_lanes) idle_.push_back(std::move(lane));
    return false;
  }
  lane->drain_limit = after(constants::stream_drain);
  draining_.push_back(std::move(lane));
  if (draining_.size() > max_kept_lanes) draining_.pop_front();
  if (next_sweep_ != never) return false;
  next_sweep_ = draining_.front()->drain_limit;
  return true;
}

TimePoint Pool::sweep() {
  const TimePoint now = Clock::now();
  while (auto lane = take_draining(now)) {
    lane->loop.perform();
    if (lane->exchange.is_done()) give(std::move(lane));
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

std::unique_ptr<Lane> Pool::take_idle() {
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) return nullptr;
  auto lane = std::move(idle_.back());
  idle_.pop_back();
  return lane;
}

std::unique_ptr<Lane> Pool::take_draining(TimePoint due_by) {
  const std::scoped_lock lock(mutex_);
  if (draining_.empty() || draining_.front()->drain_limit > due_by) return nullptr;
  auto lane = std::move(draining_.front());
  draining_.pop_front();
  return lane;
}

}  // namespace sextet::detail
