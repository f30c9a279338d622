#include "stdio.hpp"

#include <system_error>

#include "generated/messages.hpp"
#include "pipes.hpp"

namespace sextet::detail {
namespace {

class StdioStream final : public ReplyStream {
 public:
  explicit StdioStream(std::shared_ptr<Pipes> pipes) : pipes_(std::move(pipes)) {}

  bool pump(TimePoint until) override { return pipes_->read_as_caller(woken_, until); }
  void release() override {}

  void wake() override {
    woken_ = true;
    if (std::this_thread::get_id() != caller_) pipes_->wake_caller();
  }

 private:
  std::shared_ptr<Pipes> pipes_;
  std::atomic<bool> woken_ = false;
  std::thread::id caller_ = std::this_thread::get_id();
};

class StdioWire final : public Wire {
 public:
  StdioWire(Command command, const ClientOptions& settings, Receiver& receiver, Callbacks& callbacks)
      : command_(std::move(command)), settings_(settings), receiver_(receiver), callbacks_(callbacks) {}

  [[nodiscard]] bool is_http() const override { return false; }

  void open(const std::stop_token& /*closing*/) override try {
    if (const auto pipes = current()) {
      if (!pipes->is_ending()) return;
      pipes->join();
    }
    const std::scoped_lock lock(mutex_);
    pipes_ = std::make_shared<Pipes>(command_, settings_, receiver_, callbacks_);
  } catch (const std::system_error& error) {
    throw messages::cannot_start(command_.command, error.what());
  }

  std::unique_ptr<ReplyStream> request(RequestId id, Outgoing message) override {
    auto pipes = current();
    if (!pipes) throw messages::client_closed();
    pipes->send(std::move(message.text), id);
    return std::make_unique<StdioStream>(std::move(pipes));
  }

  void post(Outgoing message) override {
    if (const auto pipes = current()) pipes->send(std::move(message.text), std::nullopt);
  }

  void close(const Link* /*link*/) override {
    if (const auto pipes = current()) pipes->stop();
    const std::scoped_lock lock(mutex_);
    pipes_.reset();
  }

 private:
  std::shared_ptr<Pipes> current() {
    const std::scoped_lock lock(mutex_);
    return pipes_;
  }

  const Command command_;
  const ClientOptions& settings_;
  Receiver& receiver_;
  Callbacks& callbacks_;
  std::mutex mutex_;
  std::shared_ptr<Pipes> pipes_;
};

}  // namespace

std::unique_ptr<Wire> stdio_wire(const Command& command, const ClientOptions& settings, Receiver& receiver,
                                 Callbacks& callbacks) {
  return std::make_unique<StdioWire>(command, settings, receiver, callbacks);
}

}  // namespace sextet::detail
