#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sextet::detail {

/// An http or https URL, as libcurl understands it.
struct Url {
  /// `base` is what a relative reference starts from.
  static std::optional<Url> parse(std::string_view text, const Url* base = nullptr);

  /// The URL as errors show it. The query is left out, since it may hold a key.
  [[nodiscard]] std::string display() const { return (is_web_socket ? "ws" + origin.substr(4) : origin) + path; }
  [[nodiscard]] bool is_loopback() const;

  /// What is requested: without user, password and fragment.
  std::string target;
  std::string origin;
  std::string host;
  std::string path;
  bool encrypted = false;
  /// It was given as ws or wss. The other members are those of the request that opens the socket.
  bool is_web_socket = false;
  bool has_credentials = false;
};

/// The URL that a user gave, checked.
Url parse_endpoint(std::string_view text);

}  // namespace sextet::detail
