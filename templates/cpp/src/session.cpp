#include "session.hpp"

#include <cmath>

#include "era.hpp"
#include "generated/operations.hpp"
#include "generated/options.hpp"

namespace sextet::detail {
namespace {

Millis back_off(Millis first, int attempt) {
  const double millis = std::ldexp(static_cast<double>(first.count()), attempt - 1);
  return millis < 0x1p62 ? Millis(static_cast<Millis::rep>(millis)) : Millis::max();
}

}  // namespace

Session::Session(ClientOptions settings, const TransportFactory& create_transport)
    : settings_(std::make_shared<const ClientOptions>(std::move(settings))),
      callbacks_(settings_),
      rpc_(*settings_, callbacks_, create_transport),
      log_level_(settings_->log_level) {}

std::shared_ptr<const Server> Session::server() {
  const std::scoped_lock lock(mutex_);
  return server_;
}

bool Session::offers(const Operation& operation) {
  const auto known = server();
  return operation.is_offered == nullptr || !known->capabilities || operation.is_offered(*known->capabilities);
}

std::shared_ptr<Link> Session::open(const Interrupts& interrupts) {
  interrupts.check();
  std::unique_lock lock(mutex_);
  if (closing_.stop_requested()) throw messages::client_closed();
  if (link_ && !link_->expired && link_->epoch == rpc_.epoch()) return link_;
  if (!opening_) {
    if (opener_.joinable()) opener_.join();
    auto fresh = std::make_shared<Opening>();
    opener_ = std::thread([this, fresh] { run_opening(*fresh); });
    opening_ = std::move(fresh);
    link_.reset();
  }
  const auto opening = opening_;
  wait(lock, opening->done, never, interrupts);
  if (opening->error) std::rethrow_exception(opening->error);
  return opening->link;
}

void Session::set_log_level(const LoggingLevel& level, const CallOptions& options) {
  const auto self = shared_from_this();
  const auto link = open(Interrupts(operations::set_level.method, options));
  if (link->modern) {
    link->set_log_level(level);
  } else {
    invoke(operations::set_level, {.level = level}, options);
  }
  const std::scoped_lock lock(mutex_);
  log_level_ = level;
}

void Session::close() {
  const TimePoint limit = after(settings_->close_timeout);
  std::call_once(closed_, [this] {
    std::unique_lock lock(mutex_);
    closing_.request_stop();
    changed_.notify_all();
    const auto link = link_ && !link_->expired ? link_ : nullptr;
    lock.unlock();
    rpc_.close();
    if (opener_.joinable()) opener_.join();
    rpc_.transport().close(link.get());
  });
  // This waits for a callback, which may itself be closing, so it must stay outside.
  callbacks_.close(limit);
}

std::string Session::run(const Operation& operation, const Payload& payload, const CallOptions& options) {
  if (options.timeout && options.timeout->count() <= 0) throw messages::bad_option("timeout");
  const Interrupts interrupts(operation.method, options);
  for (int attempt = 1;; ++attempt) {
    const auto link = open(interrupts);
    try {
      return send(link, operation, payload, options, interrupts);
    } catch (const Lost& lost) {
      if (lost.loss == RetryLoss::session_expired) link->expired = true;
      prepare_retry(operation, lost, attempt, interrupts);
    }
  }
}

std::string Session::send(const std::shared_ptr<Link>& link, const Operation& operation, const Payload& payload,
                          const CallOptions& options, const Interrupts& interrupts) {
  const std::string_view method = link->modern ? operation.modern_method : operation.legacy_method;
  if (method.empty()) throw messages::not_in_era(operation.method, to_string(link->modern ? Era::modern : Era::legacy));
  return rpc_.request({link, method, payload, operation.timeout, options, interrupts});
}

/// Returns when the request may be sent again, and throws if it may not.
void Session::prepare_retry(const Operation& operation, const Lost& lost, int attempt, const Interrupts& interrupts) {
  const bool is_patient = lost.retry_after.value_or(Millis::zero()) <= settings_->max_retry_after;
  const bool can_retry = attempt < settings_->max_attempts && is_patient;
  switch (decide_retry({.loss = *lost.loss, .repeatable = operation.repeatable, .can_retry = can_retry})) {
    case RetryAction::fail_unknown:
      throw messages::outcome_unknown(operation.method, lost.error.what(), lost.error.details());
    case RetryAction::report:
      throw Error(lost.error);
    case RetryAction::resend_now:
      return;
    case RetryAction::wait_and_resend:
      std::unique_lock lock(mutex_);
      wait(lock, false, after(lost.retry_after.value_or(back_off(settings_->retry_delay, attempt))), interrupts);
  }
}

void Session::wait(std::unique_lock<std::mutex>& lock, const bool& flag, TimePoint until,
                   const Interrupts& interrupts) {
  const auto is_over = [&] { return flag || closing_.stop_requested(); };
  changed_.wait_until(lock, interrupts.stop, std::min(until, interrupts.deadline), is_over);
  if (closing_.stop_requested()) throw messages::client_closed();
  interrupts.check();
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
  opening.done = true;
  link_ = opening.link;
  opening_.reset();
  changed_.notify_all();
}

std::shared_ptr<Link> Session::connect() {
  const auto previous = server();
  Negotiation negotiation(rpc_, *settings_, callbacks_, closing_.get_token());
  Connection connection = negotiation.connect(previous ? std::optional(previous->era) : std::nullopt);
  {
    const std::scoped_lock lock(mutex_);
    server_ = std::make_shared<const Server>(std::move(connection.server));
  }
  restore(connection.link);
  return connection.link;
}

/// Gives a new connection the state that the user asked for.
void Session::restore(const std::shared_ptr<Link>& link) {
  if (!link->modern && wants_notifications(*settings_)) rpc_.transport().listen(*link, closing_.get_token());
  std::unique_lock lock(mutex_);
  const auto level = log_level_;
  lock.unlock();
  if (!level) return;
  if (link->modern) return link->set_log_level(*level);
  const auto& operation = operations::set_level;
  if (!offers(operation)) return;
  try {
    const CallOptions options;
    send(link, operation, operation.encode({.level = *level}), options, Interrupts(operation.method, options));
  } catch (const Lost& lost) {
    throw Error(lost.error);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::closed) throw;
    callbacks_.warn(messages::log_level_refused(error.what()));
  }
}

}  // namespace sextet::detail
