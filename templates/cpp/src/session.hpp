#pragma once

#include <condition_variable>
#include <exception>
#include <thread>

#include "result.hpp"
#include "rpc.hpp"

namespace sextet::detail {

/// Keeps a connection to one endpoint, opens a new one when it is lost, and sends requests again when that is safe.
class Session : public std::enable_shared_from_this<Session> {
 public:
  Session(ClientOptions settings, const TransportFactory& create_transport);
  ~Session() { close(); }

  [[nodiscard]] const ClientOptions& settings() const { return *settings_; }
  /// What the latest connection learned. There is one before a client is handed out.
  std::shared_ptr<const Server> server();
  /// Whether the server announced the operation's capability, or gave no capabilities to judge by.
  bool offers(const Operation& operation);

  /// The link of the connection, which is opened if need be. Calls that need one at the same time share the work.
  std::shared_ptr<Link> open(const Interrupts& interrupts);

  template <class Params, class Result>
  Result invoke(const TypedOperation<Params, Result>& operation, const Params& params, const CallOptions& options) {
    // A callback may destroy the client during the call.
    const auto self = shared_from_this();
    return read_result(operation, run(operation, operation.encode(params), options), callbacks_);
  }

  void set_log_level(const LoggingLevel& level, const CallOptions& options);
  void close();

 private:
  struct Opening {
    bool done = false;
    std::shared_ptr<Link> link;
    std::exception_ptr error;
  };

  std::string run(const Operation& operation, const Payload& payload, const CallOptions& options);
  std::string send(const std::shared_ptr<Link>& link, const Operation& operation, const Payload& payload,
                   const CallOptions& options, const Interrupts& interrupts);
  void prepare_retry(const Operation& operation, const Lost& lost, int attempt, const Interrupts& interrupts);
  /// Waits for `flag` or for the time, and throws if the call is interrupted or the client closes.
  void wait(std::unique_lock<std::mutex>& lock, const bool& flag, TimePoint until, const Interrupts& interrupts);
  void run_opening(Opening& opening);
  std::shared_ptr<Link> connect();
  void restore(const std::shared_ptr<Link>& link);

  const std::shared_ptr<const ClientOptions> settings_;
  Callbacks callbacks_;
  Rpc rpc_;
  std::stop_source closing_;
  std::once_flag closed_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::shared_ptr<const Server> server_;
  std::shared_ptr<Link> link_;
  std::optional<LoggingLevel> log_level_;
  std::shared_ptr<Opening> opening_;
  /// Connects apart from any call, so that each can give up without failing the others.
  std::thread opener_;
};

}  // namespace sextet::detail
