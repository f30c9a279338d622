#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "sextet/generated/error_kind.hpp"
#include "sextet/generated/types.hpp"
#include "sextet/json.hpp"

namespace sextet {

/// HTTP headers by name.
using Headers = std::map<std::string, std::string>;

/// What the server said about a failure.
struct ErrorDetails {
  /// The JSON-RPC error code.
  std::optional<std::int64_t> code{};
  /// The JSON-RPC error data.
  std::optional<Json> data{};
  /// The HTTP status.
  std::optional<int> status{};
  /// The HTTP reply's headers, in lower case, without those that hold secrets.
  Headers headers{};
  /// The start of the HTTP reply's body.
  std::string body{};
  /// The task that was being waited for. It may still be running.
  std::optional<std::string> task_id{};
  /// The tool's result, if its output schema is the cause.
  std::optional<CallToolResult> result{};
};

/// Every failure of the client.
class Error : public std::runtime_error {
 public:
  /// `message` becomes `what()`.
  Error(ErrorKind kind, const std::string& message, const ErrorDetails& details = {});

  /// Which kind of failure this is.
  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }
  /// What the server said, if anything.
  [[nodiscard]] const ErrorDetails& details() const noexcept { return *details_; }

 private:
  ErrorKind kind_;
  // Shared, so that copying an exception cannot throw.
  std::shared_ptr<const ErrorDetails> details_;
};

}  // namespace sextet
