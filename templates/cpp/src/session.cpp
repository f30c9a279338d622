#include "session.hpp"

#include "era.hpp"
#include "generated/constants.hpp"
#include "generated/operations.hpp"

namespace sextet::detail {
namespace {

Attempt attempt_of(const std::shared_ptr<Link>& link, const Operation& operation, const Payload& payload,
                   const Call& call) {
  const std::string_view method = link->modern ? operation.modern_method : operation.legacy_method;
  if (method.empty()) throw messages::not_in_era(operation.method, to_string(link->modern ? Era::modern : Era::legacy));
  if (call.options.timeout && call.options.timeout->count() <= 0) throw messages::bad_option("timeout");
  return {link, method, payload, operation.timeout, call};
}

bool announces_tool_tasks(const Server& server) {
  return server.capabilities && server.capabilities->tasks &&
         value_at(*server.capabilities->tasks, constants::legacy_tool_tasks);
}

}  // namespace

Session::Session(ClientOptions settings, SessionEvents& events, const WireFactory& create_wire)
    : settings_(std::make_shared<const ClientOptions>(std::move(settings))),
      events_(events),
      callbacks_(settings_),
      input_(std::make_shared<Input>(settings_)),
      rpc_(*settings_, callbacks_, input_, *this, create_wire),
      log_level_(settings_->log_level) {}

std::shared_ptr<const Server> Session::server() {
  const std::scoped_lock lock(mutex_);
  return server_;
}

std::shared_ptr<Link> Session::current_link() {
  const std::scoped_lock lock(mutex_);
  return link_;
}

bool Session::offers(const Operation& operation) {
  const auto known = server();
  return operation.is_offered == nullptr || !known->capabilities || operation.is_offered(*known->capabilities);
}

std::shared_ptr<Link> Session::open(const Interrupts& interrupts) {
  interrupts.check();
  std::unique_lock lock(mutex_);
  if (closing_.stop_requested()) throw messages::client_closed();
  if (link_ && link_->epoch == rpc_.epoch()) return link_;
  if (!opening_) {
    // It connects apart from any call, so that each can give up without failing the others.
    auto fresh = std::make_shared<Opening>();
    workers_.start([this, fresh] { run_opening(*fresh); });
    opening_ = std::move(fresh);
    link_.reset();
  }
  const auto opening = opening_;
  lock.unlock();
  pause(never, interrupts, opening->done.get_token());
  if (opening->error) std::rethrow_exception(opening->error);
  return opening->link;
}

void Session::forget(const std::shared_ptr<Link>& link, const Error& cause) {
  const std::scoped_lock lock(mutex_);
  if (!link || link != link_) return;
  link_.reset();
  // Under the lock, so that this cannot come after the news of the next connection.
  events_.on_disconnected(cause);
}

void Session::on_notification(std::string_view method, std::string_view params) {
  events_.on_notification(method, params);
}

std::string Session::exchange(const Operation& operation, const Payload& payload, const Call& call) {
  for (int attempt = 1;; ++attempt) {
    const auto link = open(call.interrupts);
    try {
      return send(link, operation, payload, call);
    } catch (const Lost& lost) {
      prepare_retry(operation, lost, attempt, call);
    }
  }
}

std::string Session::send(const std::shared_ptr<Link>& link, const Operation& operation, const Payload& payload,
                          const Call& call) try {
  return rpc_.request(attempt_of(link, operation, payload, call));
} catch (const Lost& lost) {
  if (lost.loss == RetryLoss::session_expired) forget(link, lost.error);
  throw;
}

void Session::send_and_forget(const Operation& operation, const Payload& payload, const Call& call) {
  if (const auto link = current_link()) rpc_.post(attempt_of(link, operation, payload, call));
}

void Session::listen(const SubscriptionFilter& filter, const CallOptions& options,
                     const OnAcknowledged& on_acknowledged) {
  Call call(operations::listen.method, options);
  call.on_acknowledged = &on_acknowledged;
  send(open(call.interrupts), operations::listen, operations::listen.encode({.notifications = filter}), call);
}

void Session::pause(TimePoint until, const Interrupts& interrupts, const std::stop_token& wake) {
  sleep_until(std::min(until, interrupts.deadline), interrupts.stop, closing(), wake);
  if (closing_.stop_requested()) throw messages::client_closed();
  interrupts.check();
}

void Session::set_log_level(const LoggingLevel& level, const CallOptions& options) {
  const Call call(operations::set_level.method, options);
  const auto link = open(call.interrupts);
  if (link->modern) {
    link->set_log_level(level);
  } else {
    invoke(operations::set_level, {.level = level}, call);
  }
  const std::scoped_lock lock(mutex_);
  log_level_ = level;
}

void Session::set_roots(std::vector<Root> roots) {
  if (closing_.stop_requested()) throw messages::client_closed();
  input_->set_roots(std::move(roots));
  // A modern server asks each time, and so does a new session.
  const auto link = current_link();
  if (!link || link->modern) return;
  rpc_.notify(link, notifications::roots_changed);
  wire().flush(closing());
}

void Session::close() {
  const TimePoint limit = after(settings_->close_timeout);
  std::call_once(closed_, [this] {
    const auto link = current_link();
    closing_.request_stop();
    rpc_.close();
    workers_.join();
    wire().close(link.get());
  });
  // This waits for a callback, which may itself be closing, so it must stay outside.
  callbacks_.close(limit);
}

/// Returns when the request may be sent again, and throws if it may not.
void Session::prepare_retry(const Operation& operation, const Lost& lost, int attempt, const Call& call) {
  const bool is_patient = lost.retry_after.value_or(Millis::zero()) <= settings_->max_retry_after;
  const RetryFacts facts{
      .loss = *lost.loss,
      .repeatable = call.repeatable.value_or(operation.repeatable),
      .can_retry = attempt < settings_->max_attempts && is_patient,
  };
  switch (decide_retry(facts)) {
    case RetryAction::fail_unknown:
      throw messages::outcome_unknown(operation.method, lost.error.what(), lost.error.details());
    case RetryAction::report:
      throw Error(lost.error);
    case RetryAction::resend_now:
      return;
    case RetryAction::wait_and_resend:
      pause(after(lost.retry_after.value_or(back_off(settings_->retry_delay, attempt - 1))), call.interrupts);
  }
}

void Session::run_opening(Opening& opening) {
  try {
    opening.link = connect();
  } catch (const JsonError& error) {
    opening.error = std::make_exception_ptr(messages::bad_params(operations::discover.method, error.what()));
  } catch (...) {
    opening.error = std::current_exception();
  }
  const std::scoped_lock lock(mutex_);
  link_ = opening.link;
  opening_.reset();
  opening.done.request_stop();
  if (link_) events_.on_connected();
}

std::shared_ptr<Link> Session::connect() {
  const auto previous = server();
  Negotiation negotiation(rpc_, *settings_, callbacks_, *input_, closing());
  Connection connection = negotiation.connect(previous ? std::optional(previous->era) : std::nullopt);
  is_modern_ = connection.link->modern;
  takes_legacy_tasks_ = !is_modern_ && announces_tool_tasks(connection.server);
  {
    const std::scoped_lock lock(mutex_);
    server_ = std::make_shared<const Server>(std::move(connection.server));
  }
  restore_log_level(connection.link);
  return connection.link;
}

void Session::restore_log_level(const std::shared_ptr<Link>& link) {
  std::unique_lock lock(mutex_);
  const auto level = log_level_;
  lock.unlock();
  if (!level) return;
  if (link->modern) return link->set_log_level(*level);
  const auto& operation = operations::set_level;
  if (!offers(operation)) return;
  try {
    send(link, operation, operation.encode({.level = *level}), Call(operation.method, no_options()));
  } catch (const Lost& lost) {
    throw Error(lost.error);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::closed) throw;
    callbacks_.warn(messages::log_level_refused(error.what()));
  }
}

}  // namespace sextet::detail
