#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "sextet/call.hpp"

namespace sextet::detail {

/// The terms on which requests are written: an era, a version, and a session or a `_meta`.
class Link {
 public:
  /// A legacy link. Its version is unknown until the server has answered initialize.
  explicit Link(std::uint64_t of_epoch) : modern(false), epoch(of_epoch) {}
  /// A modern link.
  Link(std::uint64_t of_epoch, const Implementation& client_info, const ClientCapabilities& capabilities);

  void set_version(std::string version);
  void set_session_id(std::optional<std::string> session_id);
  void set_log_level(const LoggingLevel& level);
  [[nodiscard]] bool has_session() const;
  void add_headers(Headers& headers) const;

  /// The text of a request. With a progress callback, its id is also its progress token.
  [[nodiscard]] std::string request(std::int64_t id, std::string_view method, const Json& params,
                                    const CallOptions& options) const;

  const bool modern;
  /// How often the transport had disconnected when this link was made.
  const std::uint64_t epoch;

 private:
  [[nodiscard]] JsonObject call_meta(std::int64_t id, const CallOptions& options) const;

  mutable std::mutex mutex_;
  std::optional<std::string> version_;
  std::optional<std::string> session_id_;
  RequestMeta meta_;
  /// `meta_` as JSON, so that it is serialised once.
  JsonObject meta_json_;
};

}  // namespace sextet::detail
