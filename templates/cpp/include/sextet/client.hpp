#pragma once

#include <optional>
#include <string_view>

#include "sextet/command.hpp"
#include "sextet/generated/methods.hpp"
#include "sextet/generated/options.hpp"

namespace sextet {

/// A connection to one server, in whichever era it speaks. Calls block, and any number of threads may make them.
class Client : public Methods {
 public:
  /// Reaches a Streamable HTTP server, finds out its era, and returns a client that is ready for calls.
  [[nodiscard]] static Client connect(std::string_view url, ClientOptions options = {});
  /// Starts a server that speaks on stdio, finds out its era, and returns a client that is ready for calls.
  [[nodiscard]] static Client connect(const Command& command, ClientOptions options = {});

  /// Takes over a connection. The other client may then only be closed, assigned to or destroyed.
  Client(Client&& other) noexcept = default;
  /// Closes this client, and takes over the other's connection.
  Client& operator=(Client&& other) noexcept;
  /// Closes the client.
  ~Client();

  /// The era that the server turned out to speak.
  [[nodiscard]] Era get_era() const;
  /// The server's name, version, capabilities and instructions, as it gave them on connecting.
  [[nodiscard]] Server get_server() const;
  /// Asks a modern server to describe itself. Returns nothing for a legacy one.
  std::optional<DiscoverResult> discover(const CallOptions& options = {});
  /// Fetches every list that the server offers. The others come back empty.
  Catalog inspect_catalog(const CallOptions& options = {});
  /// Sets the lowest level of log entry that the server should send from now on.
  void set_log_level(const LoggingLevel& level, const CallOptions& options = {});
  /// Fails the calls in flight, and ends the session or the child process. Calling it again does nothing.
  void close() noexcept;

 private:
  using Methods::Methods;
};

}  // namespace sextet
