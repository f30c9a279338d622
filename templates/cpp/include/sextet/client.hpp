#pragma once

#include <optional>
#include <string_view>

#include "sextet/command.hpp"
#include "sextet/generated/methods.hpp"
#include "sextet/generated/options.hpp"
#include "sextet/transport.hpp"

namespace sextet {

/// A connection to one server, in whichever era it speaks. Calls block, and any number of threads may make them.
class Client : public Methods {
 public:
  /// Reaches a server at an http, https, ws or wss URL, finds out its era, and returns a client that is ready for
  /// calls.
  [[nodiscard]] static Client connect(std::string_view url, ClientOptions options = {});
  /// Starts a server that speaks on stdio, finds out its era, and returns a client that is ready for calls.
  [[nodiscard]] static Client connect(const Command& command, ClientOptions options = {});
  /// Reaches a server over a transport of your own, finds out its era, and returns a client that is ready for calls.
  [[nodiscard]] static Client connect(std::shared_ptr<Transport> transport, ClientOptions options = {});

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
  /// Like `call_tool`, but if the call becomes a task, this returns the task instead of waiting for it.
  ToolStart start_tool(std::string name, JsonObject arguments = {}, const CallOptions& options = {});
  /// The state of a task. Any client of the same server and user can ask, given the id.
  DetailedTask get_task(const std::string& task_id, const CallOptions& options = {});
  /// Waits for a task's result, and answers its requests for input. Cancelling the wait leaves the task running.
  CallToolResult wait_for_task(const std::string& task_id, const CallOptions& options = {});
  /// Has `on_resource_updated` run when the resource changes, and returns once the server has agreed.
  /// Of the options, `stop` and `deadline` count.
  void subscribe(const std::string& uri, const CallOptions& options = {});
  /// Undoes one `subscribe`. The subscription ends when each has been undone.
  void unsubscribe(const std::string& uri, const CallOptions& options = {});
  /// Replaces the `roots` option, and tells a legacy server.
  void set_roots(std::vector<Root> roots);
  /// Sends a method that the spec lacks, and returns its result as it came. It is never repeated if it may have run.
  Json request(std::string_view method, const JsonObject& params = {}, const CallOptions& options = {});
  /// Sets the lowest level of log entry that the server should send from now on.
  void set_log_level(const LoggingLevel& level, const CallOptions& options = {});
  /// Fails the calls in flight, and ends the session or the child process. Calling it again does nothing.
  void close() noexcept;

 private:
  using Methods::Methods;
};

}  // namespace sextet
