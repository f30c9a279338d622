#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>

#include "sextet/error.hpp"
#include "sextet/generated/types.hpp"

namespace sextet {

/// The settings of one call.
struct CallOptions {
  /// Cancels the call: the server is told, and the call fails at once as `cancelled`.
  std::stop_token stop{};
  /// How long the call may go without an answer or progress, in place of the client's setting.
  std::optional<std::chrono::milliseconds> timeout{};
  /// How long the call may take in all, whatever progress it reports. A range gets this for each page.
  std::optional<std::chrono::milliseconds> deadline{};
  /// Receives progress reports in order, on the calling thread. If it throws, the call is cancelled and throws that.
  std::function<void(const Progress&)> on_progress{};
  /// Further HTTP headers, which replace the client's of the same name.
  Headers headers{};
  /// Further members for the request's `_meta`.
  JsonObject meta{};
  /// Asks the server even if the cache has a fresh result.
  bool refresh{};
};

}  // namespace sextet
