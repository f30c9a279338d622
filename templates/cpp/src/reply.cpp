#include "reply.hpp"

#include <ctime>

#include "generated/constants.hpp"
#include "generated/messages.hpp"
#include "headers.hpp"
#include "read.hpp"

namespace sextet::detail {
namespace {

HttpReplyMedia media_of(std::string_view content_type) {
  const std::string media_type = lower_case(trim(content_type.substr(0, content_type.find(';'))));
  if (media_type == constants::json_media_type) return HttpReplyMedia::json;
  return media_type == constants::events_media_type ? HttpReplyMedia::events : HttpReplyMedia::other;
}

HttpReplyAction action_for(const Exchange& exchange) {
  return decide_http_reply({
      .status = classify_http_status(exchange.status()),
      .media = media_of(exchange.header("content-type").value_or("")),
      .in_session = exchange.sent_headers().contains(std::string(constants::session_header)),
  });
}

/// Retry-After is a number of seconds or a date.
std::optional<Millis> retry_after(const std::string& value) {
  if (const auto seconds = parse_count(value)) return std::chrono::seconds(*seconds);
  const std::time_t date = curl_getdate(value.c_str(), nullptr);
  if (date < 0) return std::nullopt;
  return std::chrono::seconds(std::max<std::time_t>(date - std::time(nullptr), 0));
}

/// `body` has been redacted.
ErrorDetails details_of(const Exchange& exchange, std::string_view body) {
  ErrorDetails details{.status = exchange.status(), .body = to_utf8(body.substr(0, constants::error_body_bytes))};
  for (const auto& [name, value] : exchange.headers()) {
    if (!contains(constants::credential_headers, name)) details.headers[name] = redact(value, exchange.sent_headers());
  }
  return details;
}

/// Frameworks send bodies such as {"error": "not found"}, which are no JSON-RPC errors.
bool is_rpc_error(std::string_view body) try {
  const Json message = Json::parse(body);
  return message.find("jsonrpc") && message["error"]["code"].type() == JsonType::number;
} catch (const JsonError&) {
  return false;
}

}  // namespace

void Reply::head(const Exchange& exchange) {
  action_ = action_for(exchange);
  if (action_ == HttpReplyAction::read_events && sink_->on_events) sink_->on_events();
  if (!opens) return;
  opens->set_session_id(std::optional<std::string>(exchange.header(std::string(constants::session_header).c_str())));
}

bool Reply::data(std::string_view chunk) {
  bool fits = false;
  if (action_ == HttpReplyAction::read_events) {
    fits = events_.feed(chunk, [this](std::string_view text) { receive_event(text); });
  } else {
    body_ += chunk;
    fits = std::ssize(body_) <= limit_;
  }
  if (!fits) fail({messages::message_too_large(limit_)});
  return fits;
}

void Reply::receive_event(std::string_view text) try { sink_->receive(text, nullptr); } catch (const JsonError&) {
  // A stream may also carry text that is no message.
  return;
}

void Reply::fail(const Failure& failure) {
  if (sink_->is_waiting()) sink_->fail(failure);
}

void Reply::end(const Exchange& exchange) {
  const HttpStatus status = classify_http_status(exchange.status());
  if (is_answered_elsewhere && (status == HttpStatus::ok || status == HttpStatus::empty)) return;
  const std::string_view body = without_byte_order_mark(body_);
  if (action_ != HttpReplyAction::read_json && action_ != HttpReplyAction::read_events) {
    return end_refused(exchange, redact(body, exchange.sent_headers()));
  }
  try {
    if (!body.empty()) sink_->receive(body, nullptr);
  } catch (const JsonError& error) {
    return fail(
        {messages::malformed(method_, error.what(), details_of(exchange, redact(body, exchange.sent_headers())))});
  }
  if (sink_->is_waiting()) fail({messages::no_response(exchange.url().display()), RetryLoss::broken});
}

void Reply::end_refused(const Exchange& exchange, std::string_view body) {
  const ErrorDetails details = details_of(exchange, body);
  const bool may_be_rpc =
      action_ == HttpReplyAction::rpc_error_or_broken || action_ == HttpReplyAction::rpc_error_or_status;
  if (may_be_rpc && is_rpc_error(body)) sink_->receive(body, &details);
  fail(refusal(exchange, details));
}

Failure Reply::refusal(const Exchange& exchange, const ErrorDetails& details) const {
  const std::string url = exchange.url().display();
  const Error status_error = messages::http_status(url, exchange.status(), details.body, details);
  switch (action_) {
    case HttpReplyAction::fail_media_type:
      return {messages::wrong_media_type(
          url, to_utf8(exchange.header("content-type").value_or(messages::no_media_type())), details)};
    case HttpReplyAction::fail_auth:
      return {messages::unauthorized(url, exchange.status(), details)};
    case HttpReplyAction::lose_broken:
      return {messages::no_response(url, details), RetryLoss::broken};
    case HttpReplyAction::lose_session:
      return {status_error, RetryLoss::session_expired};
    case HttpReplyAction::lose_throttled:
      return {status_error, RetryLoss::throttled,
              retry_after(std::string(exchange.header("retry-after").value_or("")))};
    case HttpReplyAction::rpc_error_or_broken:
      return {status_error, RetryLoss::broken};
    default:
      return {status_error};
  }
}

}  // namespace sextet::detail
