#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <unordered_map>

#include "callbacks.hpp"
#include "operation.hpp"
#include "transport.hpp"

namespace sextet::detail {

using TransportFactory = std::function<std::unique_ptr<Transport>(const ClientOptions&, Receiver&, Callbacks&)>;

/// The two requests that open a connection.
enum class Handshake { none, probe, initialize };

/// One sending of one request.
struct Attempt {
  const std::shared_ptr<Link>& link;
  std::string_view method;
  const Payload& payload;
  /// The client's timeout, which the call's own replaces.
  TimeoutOption timeout;
  const CallOptions& options;
  const Interrupts& interrupts;
  Handshake handshake = Handshake::none;
};

/// JSON-RPC over one transport: pairs responses with requests, and routes everything else.
class Rpc final : public Receiver {
 public:
  Rpc(const ClientOptions& settings, Callbacks& callbacks, const TransportFactory& create_transport);

  Transport& transport() { return *transport_; }
  /// How often the transport has disconnected. A link of an earlier epoch is dead.
  [[nodiscard]] std::uint64_t epoch() const { return epoch_; }

  /// Returns the text of the result. Throws an `Error`, or `Lost` if no response came.
  std::string request(const Attempt& attempt);
  void notify(const std::shared_ptr<Link>& link, std::string_view method, const JsonObject& params = {});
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
  void abandon(RequestId id, const Attempt& attempt);
  /// Needs the lock. Returns null if the request has ended.
  Waiter* remove(RequestId id);

  void route(const Envelope& message, std::optional<RequestId> owner, const ErrorDetails* details);
  void on_notification(const std::string& method, std::string_view params);
  void on_progress(Progress report);
  void on_request(const Json& id, const std::string& method);

  const ClientOptions& settings_;
  Callbacks& callbacks_;
  std::atomic<RequestId> last_id_ = 0;
  std::atomic<std::uint64_t> epoch_ = 0;

  std::mutex mutex_;
  std::unordered_map<RequestId, Waiter*> waiters_;
  std::optional<RequestId> probe_id_;
  /// The link of the latest request, on which the server's own requests are answered.
  std::shared_ptr<Link> link_;
  std::optional<Error> last_disconnect_;
  bool closed_ = false;

  std::unique_ptr<Transport> transport_;
};

}  // namespace sextet::detail
