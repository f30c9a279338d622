#pragma once

#include <deque>
#include <mutex>
#include <vector>

#include "exchange.hpp"

namespace sextet::detail {

/// A connection that one caller at a time drives on its own thread.
struct Lane {
  explicit Lane(const Route& route) : exchange(loop, route) {}

  Loop loop;
  Exchange exchange;
  /// When a stream that has given its response is dropped.
  TimePoint drain_limit;
};

/// The lanes that no caller is using.
class Pool {
 public:
  explicit Pool(const Route& route) : route_(route) {}

  std::unique_ptr<Lane> take();
  /// Takes a lane back, even if its stream is still open. Returns whether that calls for a new `sweep`.
  bool give(std::unique_ptr<Lane> lane);
  /// Drops the streams that have stayed open for too long. Returns when to call it again.
  TimePoint sweep();
  void close();

 private:
  std::unique_ptr<Lane> take_idle();
  std::unique_ptr<Lane> take_draining(TimePoint due_by);

  const Route& route_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Lane>> idle_;
  /// The oldest is first.
  std::deque<std::unique_ptr<Lane>> draining_;
  TimePoint next_sweep_ = never;
  bool closed_ = false;
};

}  // namespace sextet::detail
