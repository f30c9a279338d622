#pragma once

#include <exception>
#include <thread>

#include "result.hpp"
#include "rpc.hpp"
#include "workers.hpp"

namespace sextet::detail {

class SessionEvents : public ConnectionEvents {
 public:
  /// Runs under the session's lock.
  virtual void on_connected() = 0;
};

/// Keeps a connection to one endpoint, opens a new one when it is lost, and sends requests again when that is safe.
class Session final : private ConnectionEvents {
 public:
  Session(ClientOptions settings, SessionEvents& events, const WireFactory& create_wire);

  [[nodiscard]] const ClientOptions& settings() const { return *settings_; }
  Callbacks& callbacks() { return callbacks_; }
  [[nodiscard]] const std::shared_ptr<Input>& input() const { return input_; }
  Workers& workers() { return workers_; }
  Wire& wire() { return rpc_.wire(); }
  /// Stops when the client closes.
  [[nodiscard]] std::stop_token closing() const { return closing_.get_token(); }

  /// What the latest connection learned. There is one before a client is handed out.
  std::shared_ptr<const Server> server();
  [[nodiscard]] bool is_modern() const { return is_modern_; }
  /// Whether the server is a legacy one that runs tool calls as tasks.
  [[nodiscard]] bool takes_legacy_tasks() const { return takes_legacy_tasks_; }
  /// Whether the server announced the operation's capability, or gave no capabilities to judge by.
  bool offers(const Operation& operation);

  /// The link of the connection, which is opened if need be. Calls that need one at the same time share the work.
  std::shared_ptr<Link> open(const Interrupts& interrupts);
  /// Gives up a link that the server no longer knows.
  void forget(const std::shared_ptr<Link>& link, const Error& cause);

  /// A request that has no rounds and no cache.
  template <class Params, class Result>
  Result invoke(const TypedOperation<Params, Result>& operation, const Params& params, const Call& call) {
    return read_result<Result>(operation, exchange(operation, operation.encode(params), call), callbacks_);
  }

  /// Returns the raw result. It sends the request as often as the retry table says.
  std::string exchange(const Operation& operation, const Payload& payload, const Call& call);
  /// Sends once, on this link. It may throw `Lost`.
  std::string send(const std::shared_ptr<Link>& link, const Operation& operation, const Payload& payload,
                   const Call& call);
  /// Sends a request whose outcome nobody waits for. Closing lets it go out first.
  void send_and_forget(const Operation& operation, const Payload& payload, const Call& call);
  /// Holds a modern listen request open, until it ends or `options.stop` stops. It may throw `Lost`.
  void listen(const SubscriptionFilter& filter, const CallOptions& options, const OnAcknowledged& on_acknowledged);

  /// Waits for the time or for `wake`. It throws if the call is interrupted or the client closes.
  void pause(TimePoint until, const Interrupts& interrupts, const std::stop_token& wake = {});

  void set_log_level(const LoggingLevel& level, const CallOptions& options);
  void set_roots(std::vector<Root> roots);
  void close();

 private:
  struct Opening {
    std::stop_source done;
    std::shared_ptr<Link> link;
    std::exception_ptr error;
  };

  void on_notification(std::string_view method, std::string_view params) override;
  void on_disconnected(const Error& error) override { forget(current_link(), error); }

  std::shared_ptr<Link> current_link();
  void prepare_retry(const Operation& operation, const Lost& lost, int attempt, const Call& call);
  void run_opening(Opening& opening);
  std::shared_ptr<Link> connect();
  void restore_log_level(const std::shared_ptr<Link>& link);

  const std::shared_ptr<const ClientOptions> settings_;
  SessionEvents& events_;
  Callbacks callbacks_;
  const std::shared_ptr<Input> input_;
  Rpc rpc_;
  Workers workers_;
  std::stop_source closing_;
  std::once_flag closed_;
  std::atomic<bool> is_modern_ = false;
  std::atomic<bool> takes_legacy_tasks_ = false;

  std::mutex mutex_;
  std::shared_ptr<const Server> server_;
  std::shared_ptr<Link> link_;
  std::optional<LoggingLevel> log_level_;
  std::shared_ptr<Opening> opening_;
};

}  // namespace sextet::detail
