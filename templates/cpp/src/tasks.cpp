#include "tasks.hpp"

#include <set>

#include "generated/constants.hpp"
#include "generated/operations.hpp"
#include "headers.hpp"

namespace sextet::detail {
namespace {

/// A request about a task has the call's headers and timeout, but not its progress or metadata.
CallOptions follow_up(const CallOptions& options) { return {.timeout = options.timeout, .headers = options.headers}; }

Error task_error(const DetailedTask& task, const Headers& client, const Headers& call) {
  const RpcError told = task.error.value_or(RpcError{.message = task.status_message.value_or("")});
  const RpcError cause = without_secrets(told, client, call);
  const auto details = task.error ? ErrorDetails{.code = cause.code, .data = cause.data} : ErrorDetails{};
  return messages::task_failed(task.task_id, to_string(task.status), cause.message, details);
}

}  // namespace

/// One wait for one task.
class Tasks::Watch {
 public:
  Watch(Tasks& tasks, std::string id) : task_id(std::move(id)), tasks_(tasks) {
    const std::scoped_lock lock(tasks_.mutex_);
    tasks_.watches_.push_back(this);
  }

  ~Watch() {
    if (listening) listening->request_stop();
    const std::scoped_lock lock(tasks_.mutex_);
    tasks_.watches_.remove(this);
  }

  DetailedTask poll(const Call& call) {
    {
      const std::scoped_lock lock(tasks_.mutex_);
      changed = {};
    }
    return tasks_.get(task_id, call);
  }

  const std::string task_id;
  /// Stops when a notification says that the task has changed since the last poll began.
  std::stop_source changed;
  /// Ends the request for its notifications.
  std::optional<std::stop_source> listening;

 private:
  Tasks& tasks_;
};

DetailedTask Tasks::get(const std::string& task_id, const Call& call) {
  const CallOptions options = follow_up(call.options);
  const Call poll(options, call.interrupts);
  const TaskRequestParams params{.task_id = task_id};
  if (!session_.is_modern())
    return from_legacy<DetailedTask>(session_.invoke(operations::poll_legacy_task, params, poll));
  const std::string raw = session_.exchange(operations::poll_task, operations::poll_task.encode(params), poll);
  return read_result<DetailedTask>(operations::poll_task, raw, session_.callbacks());
}

CallToolResult Tasks::await_own(const Task& task, const Call& call) try {
  return wait(task.task_id, decode_result<DetailedTask>(call.interrupts.method, to_json(task).text()), call);
} catch (const Error&) {
  if (call.interrupts.stop.stop_requested() || Clock::now() >= call.interrupts.deadline) {
    const auto& cancel = operations::cancel_task;
    session_.send_and_forget(cancel, cancel.encode({.task_id = task.task_id}),
                             Call(cancel.method, follow_up(call.options)));
  }
  throw;
}

CallToolResult Tasks::wait(const std::string& task_id, std::optional<DetailedTask> seed, const Call& call) try {
  Watch watch(*this, task_id);
  const CallOptions options = follow_up(call.options);
  return follow(watch, std::move(seed), Call(options, call.interrupts));
} catch (const Error& error) {
  ErrorDetails details = error.details();
  details.task_id = task_id;
  throw Error(error.kind(), error.what(), details);
}

void Tasks::on_changed(const std::string& task_id) {
  const std::scoped_lock lock(mutex_);
  for (const Watch* watch : watches_) {
    if (watch->task_id == task_id) watch->changed.request_stop();
  }
}

CallToolResult Tasks::follow(Watch& watch, std::optional<DetailedTask> seed, const Call& call) {
  std::set<std::string> answered;
  for (bool polled = !seed;; polled = true) {
    const DetailedTask task = polled ? watch.poll(call) : *seed;
    InputRequests requests = task.input_requests.value_or(InputRequests());
    std::erase_if(requests, [&](const auto& request) { return answered.contains(request.first); });
    const TaskFacts facts{
        .phase = classify_task_phase(to_string(task.status)),
        .modern = session_.is_modern(),
        .polled = polled,
        .unanswered = !requests.empty(),
    };
    switch (decide_task(facts)) {
      case TaskAction::fetch_result:
        return fetch_legacy_result(watch.task_id, call);
      case TaskAction::return_result:
        if (!task.result) throw messages::malformed(operations::poll_task.method, messages::no_task_result());
        return decode_result<CallToolResult>(operations::poll_task.method, task.result->text());
      case TaskAction::raise:
        throw task_error(task, session_.settings().headers, call.options.headers);
      case TaskAction::answer_and_update:
        provide_input(watch.task_id, requests, call);
        for (const auto& [key, request] : requests) answered.insert(key);
        break;
      case TaskAction::wait_then_poll: {
        if (facts.modern && !watch.listening) listen(watch, call.options);
        const Millis interval(task.poll_interval_ms.value_or(session_.settings().poll_interval.count()));
        session_.pause(after(std::max(interval, constants::min_poll_interval)), call.interrupts,
                       watch.changed.get_token());
        break;
      }
      case TaskAction::poll_now:
        break;
    }
  }
}

void Tasks::provide_input(const std::string& task_id, const InputRequests& requests, const Call& call) {
  UpdateTaskRequestParams params{.task_id = task_id};
  for (const auto& [key, answer] : answer_all(session_, requests, call).members()) {
    params.input_responses[key] = decode<InputResponse>(answer);
  }
  session_.invoke(operations::provide_task_input, params, call);
}

/// Asks for the task's notifications. They only hasten the next poll, so any failure is ignored.
void Tasks::listen(Watch& watch, const CallOptions& options) {
  CallOptions own = options;
  own.stop = watch.listening.emplace().get_token();
  session_.workers().start([this, own, task_id = watch.task_id] {
    try {
      // The task may have changed before the stream opened.
      session_.listen({.task_ids = std::vector{task_id}}, own, [&](const SubscriptionFilter&) { on_changed(task_id); });
    } catch (...) {
      return;
    }
  });
}

CallToolResult Tasks::fetch_legacy_result(const std::string& task_id, const Call& call) try {
  const auto& fetch = operations::fetch_legacy_task_result;
  return decode_result<CallToolResult>(fetch.method,
                                       session_.exchange(fetch, fetch.encode({.task_id = task_id}), call));
} catch (const Error& error) {
  if (error.kind() != ErrorKind::rpc) throw;
  throw messages::task_failed(task_id, TaskStatus::failed.text, error.what(), error.details());
}

}  // namespace sextet::detail
