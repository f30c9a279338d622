#include "callbacks.hpp"

#include <condition_variable>
#include <deque>
#include <iostream>

#include "errors.hpp"
#include "generated/messages.hpp"

namespace sextet::detail {
namespace {

void log_warning(std::string_view text) { std::clog << concat({"mcp: ", text, "\n"}); }

void deliver_warning(const ClientOptions& settings, const std::string& text) {
  if (!settings.on_warning) return log_warning(text);
  try {
    settings.on_warning(text);
  } catch (...) {
    // Reporting this to the same callback would loop.
    log_warning(messages::callback_failed(current_cause()));
  }
}

}  // namespace

struct Callbacks::Queue {
  void run() {
    while (const auto job = next()) {
      try {
        job();
      } catch (...) {
        deliver_warning(*settings, messages::callback_failed(current_cause()));
      }
    }
  }

  std::function<void()> next() {
    std::unique_lock lock(mutex);
    changed.wait(lock, [this] { return !jobs.empty() || dropped > 0 || limit != never; });
    if (Clock::now() >= limit) return nullptr;
    if (!jobs.empty()) {
      auto job = std::move(jobs.front());
      jobs.pop_front();
      return job;
    }
    if (dropped == 0) return nullptr;
    return
        [this, count = std::exchange(dropped, 0)] { deliver_warning(*settings, messages::callbacks_dropped(count)); };
  }

  std::shared_ptr<const ClientOptions> settings;
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<std::function<void()>> jobs;
  std::int64_t dropped = 0;
  std::thread::id runner;
  /// Set by closing.
  TimePoint limit = never;
};

Callbacks::Callbacks(std::shared_ptr<const ClientOptions> settings) : queue_(std::make_shared<Queue>()) {
  queue_->settings = std::move(settings);
}

Callbacks::~Callbacks() {
  close(Clock::now());
  // Only a callback that destroys its own client gets here. Its thread ends when it returns.
  if (thread_.joinable()) thread_.detach();
}

void Callbacks::push(std::function<void()> job) {
  const std::scoped_lock lock(queue_->mutex);
  if (queue_->limit != never) return;
  if (std::ssize(queue_->jobs) < queue_->settings->max_queued_callbacks) {
    queue_->jobs.push_back(std::move(job));
  } else {
    ++queue_->dropped;
  }
  if (!thread_.joinable()) {
    thread_ = std::thread([queue = queue_] { queue->run(); });
    queue_->runner = thread_.get_id();
  }
  queue_->changed.notify_one();
}

void Callbacks::warn(std::string text) {
  push([&settings = *queue_->settings, text = std::move(text)] { deliver_warning(settings, text); });
}

void Callbacks::close(TimePoint limit) {
  {
    const std::scoped_lock lock(queue_->mutex);
    const bool is_inside = queue_->runner == std::this_thread::get_id();
    queue_->limit = std::min(queue_->limit, is_inside ? Clock::now() : limit);
    queue_->changed.notify_one();
    if (is_inside) return;
  }
  const std::scoped_lock lock(joining_);
  if (thread_.joinable()) thread_.join();
}

}  // namespace sextet::detail
