#include "side.hpp"

#include "generated/constants.hpp"
#include "reply.hpp"

namespace sextet::detail {
namespace {

/// A flood of requests from a server must not use up this program's descriptors with their answers.
constexpr long max_side_connections = 16;

}  // namespace

SideTraffic::SideTraffic(const Route& route, Receiver& receiver, Pool& pool)
    : route_(route), receiver_(receiver), pool_(pool) {
  curl_multi_setopt(loop_->get(), CURLMOPT_MAX_TOTAL_CONNECTIONS, max_side_connections);
  thread_ = std::thread([this] { run(); });
}

void SideTraffic::send(HttpRequest request) {
  const std::scoped_lock lock(mutex_);
  if (closed_) return;
  ++awaited_posts_;
  queued_.push_back(std::move(request));
  loop_->wake();
}

void SideTraffic::wait_for_posts(TimePoint until, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait_until(lock, stop, until, [this] { return awaited_posts_ == 0; });
}

void SideTraffic::wake() {
  const std::scoped_lock lock(mutex_);
  if (!closed_) loop_->wake();
}

void SideTraffic::close() {
  {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(closed_, true)) return;
    loop_->wake();
  }
  thread_.join();
  jobs_.clear();
  loop_.reset();
}

void SideTraffic::run() {
  while (start_queued()) {
    try {
      loop_->perform();
      loop_->wait(std::min(review(), pool_.sweep()));
    } catch (const std::exception&) {
      // libcurl is out of resources. No call depends on this traffic, so it is given up, not the program.
      for (Job& job : jobs_) settle(job);
      jobs_.clear();
    }
  }
}

bool SideTraffic::start_queued() {
  std::unique_lock lock(mutex_);
  if (closed_) return false;
  std::vector<HttpRequest> requests = std::exchange(queued_, {});
  lock.unlock();
  for (HttpRequest& request : requests) {
    Job& job = jobs_.emplace_back();
    job.limit = after(route_.settings.timeout);
    try {
      job.exchange.emplace(*loop_, route_);
      if (route_.url.encrypted) job.exchange->forbid_reuse();
      auto reply = std::make_unique<Reply>("POST", std::make_shared<SideSink>(receiver_), route_.settings);
      job.exchange->start(std::move(request), std::move(reply));
    } catch (...) {
      settle(job);
      jobs_.pop_back();
    }
  }
  return true;
}

TimePoint SideTraffic::review() {
  const TimePoint now = Clock::now();
  TimePoint next = never;
  for (auto job = jobs_.begin(); job != jobs_.end();) {
    if (job->exchange->is_done() || now >= job->limit) {
      settle(*job);
      job = jobs_.erase(job);
      continue;
    }
    if (job->is_awaited && job->exchange->has_head()) {
      settle(*job);
      job->limit = after(constants::stream_drain);
    }
    next = std::min(next, job->limit);
    ++job;
  }
  return next;
}

void SideTraffic::settle(Job& job) {
  if (!std::exchange(job.is_awaited, false)) return;
  const std::scoped_lock lock(mutex_);
  --awaited_posts_;
  changed_.notify_all();
}

}  // namespace sextet::detail
