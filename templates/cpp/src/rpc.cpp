#include "rpc.hpp"

#include <charconv>
#include <cmath>
#include <condition_variable>

#include "generated/constants.hpp"
#include "generated/options.hpp"
#include "headers.hpp"

namespace sextet::detail {
namespace {

/// The id of ours that a value stands for. Some servers turn 7 into 7.0.
std::optional<RequestId> own_id(const Json& value) {
  double number = 0;
  const std::string_view text = value.text();
  const bool is_number = std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc();
  if (!is_number || std::trunc(number) != number || std::abs(number) > 0x1p53) return std::nullopt;
  return static_cast<RequestId>(number);
}

Outgoing outgoing(RequestId id, const Attempt& attempt) {
  return {
      .text = attempt.link->request(id, attempt.method, attempt.payload.params, attempt.call.options),
      .link = attempt.link,
      .method = attempt.method,
      .name = attempt.payload.name,
      .headers = &attempt.call.options.headers,
      .mirrored = attempt.call.mirrored,
  };
}

}  // namespace

/// A message, with its larger parts left as text. An absent result or error is empty.
struct Rpc::Envelope {
  void read(Reader& in) {
    if (in.type() != JsonType::object) {
      in.json();
      return;
    }
    in.members("the message", [this](std::string_view key, Reader& value) {
      if (value.is_null()) return;
      if (key == "id") id = value.json();
      if (key == "result") result = value.skip();
      if (key == "error") error = value.skip();
      if (key == "params") params = value.skip();
      if (key == "method" && value.type() == JsonType::string) method = value.string("method");
    });
  }

  Json id;
  std::optional<std::string> method;
  std::string_view params = "{}";
  std::string_view result;
  std::string_view error;
};

/// A request that is out. It lives on its caller's stack, and the lock guards it.
struct Rpc::Waiter {
  explicit Waiter(const Attempt& of) : attempt(of) {}

  void wake() {
    woken = true;
    if (pumping != nullptr) pumping->wake();
    changed.notify_one();
  }

  void finish(std::optional<Failure> reason) {
    failure = std::move(reason);
    done = true;
    wake();
  }

  const Attempt& attempt;
  std::condition_variable changed;
  ReplyStream* pumping = nullptr;
  bool woken = false;
  TimePoint last_heard = Clock::now();
  std::vector<Progress> reports;
  std::int64_t dropped_reports = 0;
  /// What a listen request was granted, until its caller has been told.
  std::optional<SubscriptionFilter> granted;
  bool is_acknowledged = false;

  bool done = false;
  bool answered = false;
  std::string result;
  std::optional<Failure> failure;
};

Rpc::Rpc(const ClientOptions& settings, Callbacks& callbacks, std::shared_ptr<Input> input, ConnectionEvents& events,
         const WireFactory& create_wire)
    : settings_(settings),
      callbacks_(callbacks),
      events_(events),
      inbound_(std::make_shared<Inbound>(std::move(input), callbacks, settings.max_queued_callbacks)),
      wire_(create_wire(settings, *this, callbacks)) {}

std::string Rpc::request(const Attempt& attempt) {
  const RequestId id = ++last_id_;
  Outgoing message = outgoing(id, attempt);
  Waiter waiter(attempt);
  enlist(id, waiter);
  std::unique_ptr<ReplyStream> stream;
  try {
    stream = wire_->request(id, std::move(message));
    wait(waiter, *stream);
  } catch (...) {
    std::unique_lock lock(mutex_);
    const bool is_out = remove(id) != nullptr && stream;
    lock.unlock();
    if (is_out) abandon(id, attempt);
    throw;
  }
  if (waiter.answered) stream->release();
  if (waiter.failure) waiter.failure->raise();
  return std::move(waiter.result);
}

void Rpc::post(const Attempt& attempt) { wire_->post(outgoing(++last_id_, attempt)); }

void Rpc::enlist(RequestId id, Waiter& waiter) {
  const Attempt& attempt = waiter.attempt;
  const std::scoped_lock lock(mutex_);
  if (closed_) throw messages::client_closed();
  if (attempt.link->epoch != epoch_) throw Lost{{*last_disconnect_, RetryLoss::unsent}};
  waiters_.emplace(id, &waiter);
  link_ = attempt.link;
  if (attempt.handshake == Handshake::probe) probe_id_ = id;
}

void Rpc::wait(Waiter& waiter, ReplyStream& stream) {
  const Attempt& attempt = waiter.attempt;
  const Millis timeout = attempt.call.options.timeout.value_or(settings_.*attempt.timeout);
  const std::stop_callback on_stop(attempt.call.interrupts.stop, [&] {
    const std::scoped_lock lock(mutex_);
    waiter.wake();
  });
  std::unique_lock lock(mutex_);
  while (true) {
    while (!waiter.reports.empty()) report_progress(waiter, lock);
    if (waiter.granted) report_acknowledgment(waiter, lock);
    if (waiter.done) return;
    attempt.call.interrupts.check();
    const TimePoint idle_limit = waiter.is_acknowledged ? never : after(timeout, waiter.last_heard);
    if (Clock::now() >= idle_limit) {
      // Nothing says which call a legacy server's question belongs to, so all timeouts rest while a handler runs.
      if (const TimePoint busy = inbound_->last_busy(); busy > waiter.last_heard) {
        waiter.last_heard = busy;
        continue;
      }
      const std::string_view option = attempt.call.options.timeout ? "timeout" : option_name(attempt.timeout);
      throw messages::idle_timeout(attempt.method, timeout.count(), option);
    }

    const TimePoint until = std::min(idle_limit, attempt.call.interrupts.deadline);
    waiter.woken = false;
    waiter.pumping = &stream;
    lock.unlock();
    const bool has_pumped = stream.pump(until);
    lock.lock();
    waiter.pumping = nullptr;
    if (!has_pumped) waiter.changed.wait_until(lock, until, [&] { return waiter.woken; });
  }
}

void Rpc::report_progress(Waiter& waiter, std::unique_lock<std::mutex>& lock) {
  const std::vector<Progress> reports = std::exchange(waiter.reports, {});
  const std::int64_t dropped = std::exchange(waiter.dropped_reports, 0);
  lock.unlock();
  for (const Progress& report : reports) {
    waiter.attempt.call.interrupts.check();
    waiter.attempt.call.options.on_progress(report);
  }
  if (dropped > 0) callbacks_.warn(messages::callbacks_dropped(dropped));
  lock.lock();
  // Nobody may have read the reply meanwhile, so the callback's time is not the server's silence.
  waiter.last_heard = Clock::now();
}

void Rpc::report_acknowledgment(Waiter& waiter, std::unique_lock<std::mutex>& lock) {
  const auto granted = std::exchange(waiter.granted, std::nullopt);
  lock.unlock();
  (*waiter.attempt.call.on_acknowledged)(*granted);
  lock.lock();
}

/// Tells the server that a request is no longer wanted. Its stream is dropped in any case.
void Rpc::abandon(RequestId id, const Attempt& attempt) {
  // Once a call's stream is dropped, the server can no longer withdraw what it asked there.
  inbound_->cancel_if([id](const Inbound::Request& request) { return request.owner == id; });
  const CancelFacts facts{
      .modern = attempt.link->modern,
      .http = wire_->is_http(),
      .handshake = attempt.handshake != Handshake::none,
  };
  if (decide_cancel(facts) != CancelAction::notify_and_drop_stream) return;
  const JsonObject params = to_json(CancelledNotificationParams{.request_id = id}).as_object();
  notify(attempt.link, notifications::cancelled, params, &attempt.call.options.headers);
}

Rpc::Waiter* Rpc::remove(RequestId id) {
  const auto entry = waiters_.extract(id);
  if (probe_id_ == id) probe_id_.reset();
  return entry ? entry.mapped() : nullptr;
}

void Rpc::notify(const std::shared_ptr<Link>& link, std::string_view method, const JsonObject& params,
                 const Headers* headers) {
  JsonObject message{{"jsonrpc", "2.0"}, {"method", method}};
  if (!params.empty()) message.append("params", params);
  wire_->post({.text = std::string(message.text()), .link = link, .method = method, .headers = headers});
}

void Rpc::close() {
  std::unique_lock lock(mutex_);
  closed_ = true;
  lock.unlock();
  inbound_->close();
  fail_all({messages::client_closed()});
}

void Rpc::fail(RequestId id, const Failure& failure) {
  const std::scoped_lock lock(mutex_);
  if (Waiter* waiter = remove(id)) waiter->finish(failure);
}

void Rpc::disconnect(const Failure& failure) {
  // What the connection taught must be forgotten before any caller goes on.
  events_.on_disconnected(failure.error);
  inbound_->cancel_if([](const Inbound::Request&) { return true; });
  fail_all(failure);
}

void Rpc::fail_all(const Failure& failure) {
  const std::scoped_lock lock(mutex_);
  ++epoch_;
  last_disconnect_ = failure.error;
  while (!waiters_.empty()) remove(waiters_.begin()->first)->finish(failure);
}

bool Rpc::is_pending(RequestId id) {
  const std::scoped_lock lock(mutex_);
  return waiters_.contains(id);
}

bool Rpc::has_pending() {
  const std::scoped_lock lock(mutex_);
  return !waiters_.empty();
}

void Rpc::receive(std::string_view text, std::optional<RequestId> owner, const ErrorDetails* details) {
  // One stray byte must not leave a call waiting for its timeout.
  if (!is_utf8(text)) return receive(to_utf8(text), owner, details);
  Envelope single;
  std::vector<Envelope> batch;
  Reader::parse(text, [&](Reader& in) {
    if (in.type() != JsonType::array) return single.read(in);
    in.items("the batch", [&](Reader& item) {
      if (item.has({"id"}) || item.has({"method"}) || item.has({"error"})) {
        batch.emplace_back().read(item);
      } else {
        item.skip();
      }
    });
  });
  if (batch.empty()) route(single, owner, details);
  for (const Envelope& message : batch) route(message, owner, details);
}

void Rpc::route(const Envelope& message, std::optional<RequestId> owner, const ErrorDetails* details) {
  std::optional<RequestId> id = own_id(message.id);
  std::string result(message.result);
  std::unique_lock lock(mutex_);
  if (!owner) owner = probe_id_;
  const InboundFacts facts{
      .has_method = message.method.has_value(),
      .has_id = message.id.type() != JsonType::null,
      .is_pending = id && waiters_.contains(*id),
      .is_error = !message.error.empty(),
      .has_owner = owner.has_value(),
  };
  switch (decide_inbound(facts)) {
    case InboundAction::ignore:
      return;
    case InboundAction::notification:
      lock.unlock();
      return on_notification(*message.method, message.params, owner);
    case InboundAction::request:
      lock.unlock();
      return on_request(message, owner);
    case InboundAction::error_for_owner:
      id = owner;
      break;
    case InboundAction::response:
      break;
  }
  Waiter* waiter = remove(*id);
  if (waiter == nullptr) return;
  waiter->answered = true;
  waiter->result = std::move(result);
  if (!facts.is_error) return waiter->finish(std::nullopt);
  waiter->finish(Failure{rpc_error(waiter->attempt, message.error, details ? *details : ErrorDetails())});
}

Error Rpc::rpc_error(const Attempt& attempt, std::string_view text, ErrorDetails details) const {
  try {
    const auto told = read_text<RpcError>(text, "error");
    const auto error = without_secrets(told, settings_.headers, attempt.call.options.headers);
    details.code = error.code;
    details.data = error.data;
    return messages::rpc_failed(attempt.method, error.code, error.message, details);
  } catch (const JsonError& error) {
    return messages::malformed(attempt.method, error.what(), details);
  }
}

void Rpc::on_notification(const std::string& method, std::string_view params, std::optional<RequestId> owner) try {
  if (method == notifications::progress) return on_progress(read_text<Progress>(params, "params"));
  if (method == notifications::subscriptions_acknowledged) return on_acknowledged(params, owner);
  if (method == notifications::cancelled) return on_cancelled(params);
  events_.on_notification(method, params);
  if (auto job = bind_notification(settings_, method, params)) callbacks_.push(std::move(job));
} catch (const JsonError& error) {
  callbacks_.warn(messages::notification_ignored(method, error.what()));
}

void Rpc::on_progress(Progress report) {
  const std::optional<RequestId> id = own_id(report.progress_token);
  const std::scoped_lock lock(mutex_);
  const auto entry = id ? waiters_.find(*id) : waiters_.end();
  if (entry == waiters_.end()) return;
  Waiter& waiter = *entry->second;
  waiter.last_heard = Clock::now();
  if (!waiter.attempt.call.options.on_progress) return;
  if (std::ssize(waiter.reports) < settings_.max_queued_callbacks) {
    waiter.reports.push_back(std::move(report));
  } else {
    ++waiter.dropped_reports;
  }
  waiter.wake();
}

void Rpc::on_acknowledged(std::string_view params, std::optional<RequestId> owner) {
  auto acknowledgment = read_text<SubscriptionsAcknowledgedNotificationParams>(params, "params");
  const auto named = acknowledgment.meta ? acknowledgment.meta->find(constants::subscription_id_key) : std::nullopt;
  const std::optional<RequestId> id = named ? own_id(*named) : owner;
  const std::scoped_lock lock(mutex_);
  Waiter* waiter = listener(id);
  if (waiter == nullptr || std::exchange(waiter->is_acknowledged, true)) return;
  waiter->granted = std::move(acknowledgment.notifications);
  waiter->wake();
}

/// A modern server cancels only listen requests, and a legacy one only its own.
void Rpc::on_cancelled(std::string_view params) {
  const Json named = read_text<CancelledNotificationParams>(params, "params").request_id.value_or(nullptr);
  const std::optional<RequestId> id = own_id(named);
  std::unique_lock lock(mutex_);
  if (listener(id) != nullptr) return remove(*id)->finish(Failure{messages::listener_ended(), RetryLoss::broken});
  lock.unlock();
  inbound_->cancel_if([&](const Inbound::Request& request) { return request.id == named; });
}

Rpc::Waiter* Rpc::listener(std::optional<RequestId> id) {
  const auto entry = id ? waiters_.find(*id) : waiters_.end();
  return entry != waiters_.end() && entry->second->attempt.call.on_acknowledged != nullptr ? entry->second : nullptr;
}

void Rpc::on_request(const Envelope& message, std::optional<RequestId> owner) {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<Link> link = link_;
  // While the probe is out, the server may still turn out to be legacy.
  const bool modern = !link || (link->modern && !probe_id_);
  lock.unlock();

  const auto respond = [this, link](const JsonObject& response) {
    wire_->post({.text = std::string(response.text()), .link = link});
  };
  switch (decide_server_request({.modern = modern, .is_ping = message.method == server_requests::ping})) {
    case ServerRequestAction::ignore:
      return;
    case ServerRequestAction::pong:
      return respond(response_to(message.id, "result", JsonObject()));
    case ServerRequestAction::answer:
      return inbound_->take({message.id, *message.method, std::string(message.params), owner, respond});
  }
}

}  // namespace sextet::detail
