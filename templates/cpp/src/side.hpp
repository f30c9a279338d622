#pragma once

#include <condition_variable>
#include <list>
#include <thread>

#include "pool.hpp"
#include "wire.hpp"

namespace sextet::detail {

/// A thread for the HTTP traffic that no call waits for: notifications, responses and the farewell.
/// It also sweeps the pool.
class SideTraffic {
 public:
  SideTraffic(const Route& route, Receiver& receiver, Pool& pool);
  ~SideTraffic() { close(); }

  void send(HttpRequest request);
  /// Waits until every request has its reply's head, or has failed.
  void wait_for_posts(TimePoint until, const std::stop_token& stop = {});
  void wake();
  void close();

 private:
  struct Job {
    TimePoint limit;
    bool is_awaited = true;
    std::optional<Exchange> exchange{};
  };

  void run();
  /// Returns false once the thread is to end.
  bool start_queued();
  /// Ends the jobs that are done or late. Returns the next time at which one will be late.
  TimePoint review();
  void settle(Job& job);

  const Route& route_;
  Receiver& receiver_;
  Pool& pool_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<HttpRequest> queued_;
  int awaited_posts_ = 0;
  bool closed_ = false;

  std::optional<Loop> loop_{std::in_place};
  /// These belong to the thread.
  std::list<Job> jobs_;
  std::thread thread_;
};

}  // namespace sextet::detail
