#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "generated/decisions.hpp"
#include "sextet/error.hpp"

namespace sextet::detail {

/// Why a request has no response. With a `loss`, the retry table decides what the caller sees.
struct Failure {
  Error error;
  std::optional<RetryLoss> loss{};
  std::optional<std::chrono::milliseconds> retry_after{};

  /// Throws a loss as `Lost`, and anything else as the error itself.
  [[noreturn]] void raise() const;
};

/// A failure with a loss, in flight. It never reaches the user.
struct Lost : Failure {};

/// The text of the exception that is being handled.
std::string current_cause();

/// The exception that is being handled, on a thread that has no caller to throw it to.
Failure current_failure();

}  // namespace sextet::detail
