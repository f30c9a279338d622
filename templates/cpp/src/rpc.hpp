#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <unordered_map>

#include "callbacks.hpp"
#include "inbound.hpp"
#include "operation.hpp"
#include "wire.hpp"

namespace sextet::detail {

using WireFactory = std::function<std::unique_ptr<Wire>(const ClientOptions&, Receiver&, Callbacks&)>;

/// The two requests that open a connection.
enum class Handshake { none, probe, initialize };

/// One sending of one request.
struct Attempt {
  const std::shared_ptr<Link>& link;
  std::string_view method;
  const Payload& payload;
  /// The client's timeout, which the call's own replaces.
  TimeoutOption timeout;
  const Call& call;
  Handshake handshake = Handshake::none;
};

/// What the rest of a client hears of its connection, on any thread. No listener may wait for the wire.
class ConnectionEvents {
 public:
  virtual ~ConnectionEvents() = default;

  /// Runs before the user's callback for the notification is queued.
  virtual void on_notification(std::string_view method, std::string_view params) = 0;
  virtual void on_disconnected(const Error& error) = 0;
};

/// JSON-RPC over one wire: pairs responses with requests, and routes everything else.
class Rpc final : public Receiver {
 public:
  Rpc(const ClientOptions& settings, Callbacks& callbacks, std::shared_ptr<Input> input, ConnectionEvents& events,
      const WireFactory& create_wire);

  Wire& wire() { return *wire_; }
  /// How often the transport has disconnected. A link of an earlier epoch is dead.
  [[nodiscard]] std::uint64_t epoch() const { return epoch_; }

  /// Returns the text of the result. Throws an `Error`, or `Lost` if no response came.
  std::string request(const Attempt& attempt);
  /// Sends a request whose response is ignored.
  void post(const Attempt& attempt);
  void notify(const std::shared_ptr<Link>& link, std::string_view method, const JsonObject& params = {},
              const Headers* headers = nullptr);
  /// Fails every request, now and from now on.
  void close();

  void receive(std::string_view text, std::optional<RequestId> owner, const ErrorDetails* details) override;
  void fail(RequestId id, const Failure& failure) override;
  void disconnect(const Failure& failure) override;
  bool is_pending(RequestId id) override;
  bool has_pending() override;

 private:
  struct Envelope;
  struct Waiter;

  void enlist(RequestId id, Waiter& waiter);
  void wait(Waiter& waiter, ReplyStream& stream);
  void report_progress(Waiter& waiter, std::unique_lock<std::mutex>& lock);
  void report_acknowledgment(Waiter& waiter, std::unique_lock<std::mutex>& lock);
  void fail_all(const Failure& failure);
  [[nodiscard]] Error rpc_error(const Attempt& attempt, std::string_view text, ErrorDetails details) const;
  void abandon(RequestId id, const Attempt& attempt);
  /// Needs the lock. Returns null if the request has ended.
  Waiter* remove(RequestId id);
  /// Needs the lock. Returns null unless this is a listen request that is out.
  Waiter* listener(std::optional<RequestId> id);

  void route(const Envelope& message, std::optional<RequestId> owner, const ErrorDetails* details);
  void on_notification(const std::string& method, std::string_view params, std::optional<RequestId> owner);
  void on_acknowledged(std::string_view params, std::optional<RequestId> owner);
  void on_cancelled(std::string_view params);
  void on_progress(Progress report);
  void on_request(const Envelope& message, std::optional<RequestId> owner);

  const ClientOptions& settings_;
  Callbacks& callbacks_;
  ConnectionEvents& events_;
  const std::shared_ptr<Inbound> inbound_;
  std::atomic<RequestId> last_id_ = 0;
  std::atomic<std::uint64_t> epoch_ = 0;

  std::mutex mutex_;
  std::unordered_map<RequestId, Waiter*> waiters_;
  std::optional<RequestId> probe_id_;
  /// The link of the latest request, on which the server's own requests are answered.
  std::shared_ptr<Link> link_;
  std::optional<Error> last_disconnect_;
  bool closed_ = false;

  std::unique_ptr<Wire> wire_;
};

}  // namespace sextet::detail
