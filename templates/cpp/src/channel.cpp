#include "channel.hpp"

#include <condition_variable>
#include <deque>
#include <thread>

#include "generated/messages.hpp"

namespace sextet::detail {
namespace {

/// One channel. A thread of its own does the sending, so a channel may block, or deliver from inside `send`.
class Line final : public ChannelSink, public std::enable_shared_from_this<Line> {
 public:
  Line(Receiver& receiver, std::int64_t limit) : receiver_(receiver), limit_(limit) {}

  void message(std::string_view text) override {
    if (std::ssize(text) > limit_) return end(Failure{messages::message_too_large(limit_)});
    const std::scoped_lock lock(delivering_);
    if (!has_ended()) receiver_.receive_or_skip(text);
  }

  void closed(std::string_view cause) override { end(Failure{messages::channel_closed(cause), RetryLoss::broken}); }

  /// Once this has returned, nothing more is delivered. With no failure, what is queued still goes out.
  void end(const std::optional<Failure>& failure) {
    const std::scoped_lock lock(delivering_);
    if (has_ended()) return;
    end_ = failure;
    is_lost_ = failure.has_value();
    ended_.request_stop();
    if (failure) receiver_.disconnect(*failure);
  }

  [[nodiscard]] bool has_ended() const { return ended_.stop_requested(); }

  /// Returns false if the channel has ended.
  bool send(std::string text) {
    const std::scoped_lock lock(mutex_);
    if (has_ended()) return false;
    queued_.push_back(std::move(text));
    changed_.notify_one();
    return true;
  }

  void run(Transport& transport) {
    std::unique_ptr<Channel> channel;
    try {
      channel = transport.open(shared_from_this(), ended_.get_token());
      is_open_ = true;
      settled_.request_stop();
      while (auto text = next()) channel->send(std::move(*text));
    } catch (...) {
      if (is_open_) return closed(current_cause());
      end(current_failure());
    }
  }

  void wait_until_open(Millis timeout, const std::stop_token& closing) {
    sleep_until(after(timeout), settled_.get_token(), ended_.get_token(), closing);
    if (is_open_) return;
    end(Failure{messages::idle_timeout(messages::connecting(), timeout.count(), "timeout")});
    throw Error(end_->error);
  }

 private:
  std::optional<std::string> next() {
    std::unique_lock lock(mutex_);
    if (!changed_.wait(lock, ended_.get_token(), [this] { return !queued_.empty(); }) || is_lost_) return std::nullopt;
    std::string text = std::move(queued_.front());
    queued_.pop_front();
    return text;
  }

  Receiver& receiver_;
  std::int64_t limit_;
  std::stop_source settled_;
  std::stop_source ended_;
  std::atomic<bool> is_open_ = false;
  std::atomic<bool> is_lost_ = false;
  /// A transport may report its end from a stop callback, which runs inside `end`.
  std::recursive_mutex delivering_;
  std::optional<Failure> end_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<std::string> queued_;
};

/// The channel reads by itself, so a caller only waits.
class ChannelStream final : public ReplyStream {
 public:
  bool pump(TimePoint /*until*/) override { return false; }
  void wake() override {}
  void release() override {}
};

class ChannelWire final : public Wire {
 public:
  ChannelWire(std::shared_ptr<Transport> transport, const ClientOptions& settings, Receiver& receiver)
      : transport_(std::move(transport)), settings_(settings), receiver_(receiver) {}

  [[nodiscard]] bool is_http() const override { return false; }

  void open(const std::stop_token& closing) override {
    if (const auto line = current(); line && !line->has_ended()) return;
    close(nullptr);
    const auto line = std::make_shared<Line>(receiver_, settings_.max_message_bytes);
    {
      const std::scoped_lock lock(mutex_);
      line_ = line;
    }
    sender_ = std::jthread([this, line] { line->run(*transport_); });
    line->wait_until_open(settings_.timeout, closing);
  }

  std::unique_ptr<ReplyStream> request(RequestId id, Outgoing message) override {
    if (!current()->send(std::move(message.text))) {
      receiver_.fail(id, {messages::channel_closed(messages::before_sending()), RetryLoss::unsent});
    }
    return std::make_unique<ChannelStream>();
  }

  void post(Outgoing message) override { current()->send(std::move(message.text)); }

  void close(const Link* /*link*/) override {
    if (const auto line = current()) line->end(std::nullopt);
    sender_ = {};
  }

 private:
  std::shared_ptr<Line> current() {
    const std::scoped_lock lock(mutex_);
    return line_;
  }

  std::shared_ptr<Transport> transport_;
  const ClientOptions& settings_;
  Receiver& receiver_;
  std::mutex mutex_;
  std::shared_ptr<Line> line_;
  std::jthread sender_;
};

}  // namespace

std::unique_ptr<Wire> channel_wire(std::shared_ptr<Transport> transport, const ClientOptions& settings,
                                   Receiver& receiver) {
  return std::make_unique<ChannelWire>(std::move(transport), settings, receiver);
}

}  // namespace sextet::detail
