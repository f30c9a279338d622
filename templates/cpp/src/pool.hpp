#pragma once

#include <deque>
#include <mutex>
#include <vector>

#include "exchange.hpp"

namespace sextet::detail {

/// A connection that one caller at a time drives on its own thread.
struct Channel {
  Channel(const Url& endpoint, const ClientOptions& settings) : exchange(loop, endpoint, settings) {}

  Loop loop;
  Exchange exchange;
  /// When a stream that has given its response is dropped.
  TimePoint drain_limit;
};

/// The channels that no caller is using.
class Pool {
 public:
  Pool(const Url& endpoint, const ClientOptions& settings) : endpoint_(endpoint), settings_(settings) {}

  std::unique_ptr<Channel> take();
  /// Takes a channel back, even if its stream is still open. Returns whether that calls for a new `sweep`.
  bool give(std::unique_ptr<Channel> channel);
  /// Drops the streams that have stayed open for too long. Returns when to call it again.
  TimePoint sweep();
  void close();

 private:
  std::unique_ptr<Channel> take_idle();
  std::unique_ptr<Channel> take_draining(TimePoint due_by);

  const Url& endpoint_;
  const ClientOptions& settings_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Channel>> idle_;
  /// The oldest is first.
  std::deque<std::unique_ptr<Channel>> draining_;
  TimePoint next_sweep_ = never;
  bool closed_ = false;
};

}  // namespace sextet::detail
