#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "call.hpp"
#include "sextet/generated/options.hpp"

namespace sextet::detail {

/// Runs a client's callbacks one at a time and in order, on a thread that starts with the first.
class Callbacks {
 public:
  explicit Callbacks(std::shared_ptr<const ClientOptions> settings);
  ~Callbacks();

  /// Drops the job if the queue is full, and warns of that later.
  void push(std::function<void()> job);
  void warn(std::string text);
  /// Lets queued jobs start until `limit`, and waits for the one that is running, unless that is the caller.
  void close(TimePoint limit);

 private:
  struct Queue;

  /// The thread shares it, since a callback may destroy the client.
  std::shared_ptr<Queue> queue_;
  std::mutex joining_;
  std::thread thread_;
};

}  // namespace sextet::detail
