#pragma once

#include "callbacks.hpp"
#include "input.hpp"
#include "wire.hpp"

namespace sextet::detail {

/// The requests of a legacy server that are being answered, each on a thread that closing does not wait for.
class Inbound : public std::enable_shared_from_this<Inbound> {
 public:
  struct Request {
    Json id;
    std::string method;
    std::string params;
    /// The call on whose stream it came.
    std::optional<RequestId> owner;
    /// Sends the response. It never runs after `close`.
    std::function<void(const JsonObject& response)> respond;
    std::stop_source withdrawn{};
  };

  Inbound(std::shared_ptr<Input> input, Callbacks& callbacks, std::int64_t limit)
      : input_(std::move(input)), callbacks_(callbacks), limit_(limit) {}

  void take(Request request);
  /// Tells the handlers of these requests that no answer is wanted, and sends none.
  void cancel_if(const std::function<bool(const Request&)>& is_affected);
  /// When a request was last being answered.
  TimePoint last_busy();
  void close();

 private:
  void answer(const std::shared_ptr<Request>& request);
  void finish(const std::shared_ptr<Request>& request, const JsonObject& response, const std::string& warning);
  /// Must be called while the cause is being handled.
  void refuse(const std::shared_ptr<Request>& request);

  const std::shared_ptr<Input> input_;
  Callbacks& callbacks_;
  const std::int64_t limit_;

  std::mutex mutex_;
  std::vector<std::shared_ptr<Request>> running_;
  TimePoint last_busy_;
  /// Held while a thread uses the rest of the client.
  std::mutex responding_;
  bool closed_ = false;
};

/// A response with `value` as its result or its error.
JsonObject response_to(const Json& id, std::string_view key, const Json& value);

}  // namespace sextet::detail
