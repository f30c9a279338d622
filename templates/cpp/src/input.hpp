#pragma once

#include <mutex>

#include "generated/decisions.hpp"
#include "sextet/generated/options.hpp"

namespace sextet::detail {

/// A handler's own failure, whose details are not for the server.
struct HandlerFailure : Error {
  explicit HandlerFailure(const Error& error) : Error(error) {}
};

/// Answers a server's requests for input, in a round, in a task or on a legacy connection alike.
/// Threads that run a handler share it, since closing does not wait for them.
class Input {
 public:
  explicit Input(std::shared_ptr<const ClientOptions> settings);

  void set_roots(std::vector<Root> roots);
  /// Whether a legacy server may have anything to ask.
  [[nodiscard]] bool answers_anything() const { return capabilities(false) != ClientCapabilities(); }
  [[nodiscard]] ClientCapabilities capabilities(bool modern) const;

  /// Throws an `Error`: `input_unavailable`, or `invalid_response` for malformed params.
  JsonObject answer(std::string_view method, const Json& params, const std::stop_token& stop);

 private:
  JsonObject run(InputKind kind, const Json& params, const std::stop_token& stop);

  const std::shared_ptr<const ClientOptions> settings_;
  std::mutex mutex_;
  std::vector<Root> roots_;
};

}  // namespace sextet::detail
