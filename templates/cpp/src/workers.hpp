#pragma once

#include <functional>
#include <future>
#include <list>
#include <mutex>

namespace sextet::detail {

/// The threads of a client's background work. Each job must end by itself once the client closes.
class Workers {
 public:
  /// Throws once `join` has been called.
  void start(std::function<void()> job);
  void join();

 private:
  std::mutex mutex_;
  std::list<std::future<void>> running_;
  bool closed_ = false;
};

}  // namespace sextet::detail
