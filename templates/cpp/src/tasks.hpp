#pragma once

#include <list>

#include "rounds.hpp"

namespace sextet::detail {

/// A legacy task in the shape of a modern one.
template <class Modern, class Legacy>
Modern from_legacy(const Legacy& task) {
  return {
      .task_id = task.task_id,
      .status = task.status,
      .created_at = task.created_at,
      .last_updated_at = task.last_updated_at,
      .ttl_ms = task.ttl,
      .status_message = task.status_message,
      .poll_interval_ms = task.poll_interval,
      .extra = task.extra,
  };
}

/// Follows tasks to their end, in both eras.
class Tasks {
 public:
  explicit Tasks(Session& session) : session_(session) {}

  DetailedTask get(const std::string& task_id, const Call& call);
  /// Waits for the task of a call. If the caller gives up, nobody else has its id, so the task is cancelled.
  CallToolResult await_own(const Task& task, const Call& call);
  /// `seed` is the state that came with the task's creation.
  CallToolResult wait(const std::string& task_id, std::optional<DetailedTask> seed, const Call& call);
  void on_changed(const std::string& task_id);

 private:
  class Watch;

  CallToolResult follow(Watch& watch, std::optional<DetailedTask> seed, const Call& call);
  void provide_input(const std::string& task_id, const InputRequests& requests, const Call& call);
  void listen(Watch& watch, const CallOptions& options);
  CallToolResult fetch_legacy_result(const std::string& task_id, const Call& call);

  Session& session_;
  std::mutex mutex_;
  std::list<Watch*> watches_;
};

}  // namespace sextet::detail
