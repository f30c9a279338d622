#include "inbound.hpp"

#include "generated/codecs.hpp"
#include "generated/constants.hpp"
#include "generated/messages.hpp"
#include "sextet/generated/rpc_code.hpp"

namespace sextet::detail {
namespace {

JsonObject with_related_task(const JsonObject& answer, const Json& params) {
  const auto task = value_at(params, {"_meta", constants::related_task_key});
  if (!task) return answer;
  auto result = decode<EmptyResult>(answer);
  if (!result.meta) result.meta.emplace();
  if (!result.meta->find(constants::related_task_key)) result.meta->append(constants::related_task_key, *task);
  return to_json(result).as_object();
}

/// What the server hears of the exception that is being handled.
RpcError refusal_of(std::string_view method) {
  RpcError vague{.code = rpc_code::internal_error, .message = messages::handler_failed_for_server()};
  try {
    throw;
  } catch (const HandlerFailure&) {
    return vague;
  } catch (const Error& error) {
    // A mode that the client did not announce is a fault of the params.
    const bool is_params = error.kind() == ErrorKind::invalid_response || method == server_requests::elicit;
    return {.code = is_params ? rpc_code::invalid_params : rpc_code::method_not_found, .message = error.what()};
  } catch (...) {
    return vague;
  }
}

}  // namespace

JsonObject response_to(const Json& id, std::string_view key, const Json& value) {
  return {{"jsonrpc", "2.0"}, {"id", id}, {std::string(key), value}};
}

void Inbound::take(Request request) {
  const auto shared = std::make_shared<Request>(std::move(request));
  std::unique_lock lock(mutex_);
  running_.push_back(shared);
  const bool is_flood = std::ssize(running_) > limit_;
  lock.unlock();
  try {
    if (is_flood) throw std::length_error(messages::callbacks_dropped(1));
    std::thread([self = shared_from_this(), shared] { self->answer(shared); }).detach();
  } catch (...) {
    refuse(shared);
  }
}

void Inbound::answer(const std::shared_ptr<Request>& request) try {
  const Json params = Json::parse(request->params);
  const JsonObject result = input_->answer(request->method, params, request->withdrawn.get_token());
  finish(request, response_to(request->id, "result", with_related_task(result, params)), "");
} catch (...) {
  refuse(request);
}

void Inbound::refuse(const std::shared_ptr<Request>& request) {
  finish(request, response_to(request->id, "error", to_json(refusal_of(request->method))), current_cause());
}

void Inbound::finish(const std::shared_ptr<Request>& request, const JsonObject& response, const std::string& warning) {
  {
    const std::scoped_lock lock(mutex_);
    if (std::erase(running_, request) == 0) return;
    last_busy_ = Clock::now();
  }
  const std::scoped_lock lock(responding_);
  if (closed_) return;
  if (!warning.empty()) callbacks_.warn(warning);
  request->respond(response);
}

void Inbound::cancel_if(const std::function<bool(const Request&)>& is_affected) {
  std::vector<std::stop_source> withdrawn;
  {
    const std::scoped_lock lock(mutex_);
    std::erase_if(running_, [&](const auto& request) {
      if (!is_affected(*request)) return false;
      withdrawn.push_back(request->withdrawn);
      last_busy_ = Clock::now();
      return true;
    });
  }
  for (const std::stop_source& source : withdrawn) source.request_stop();
}

TimePoint Inbound::last_busy() {
  const std::scoped_lock lock(mutex_);
  return running_.empty() ? last_busy_ : Clock::now();
}

void Inbound::close() {
  {
    const std::scoped_lock lock(responding_);
    closed_ = true;
  }
  cancel_if([](const Request&) { return true; });
}

}  // namespace sextet::detail
