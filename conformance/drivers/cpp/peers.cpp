#include "peers.hpp"

#include <condition_variable>
#include <iostream>
#include <mutex>

namespace driver {
namespace {

struct Exchange {
  std::mutex mutex;
  std::condition_variable_any answered;
  std::int64_t last_ask = 0;
  std::map<std::int64_t, sextet::Json> answers;
  std::map<std::int64_t, std::shared_ptr<sextet::ChannelSink>> tunnels;
};

/// It is never destroyed, since a handler's thread may outlast `main`.
Exchange& shared = *new Exchange;

class TunnelChannel final : public sextet::Channel {
 public:
  explicit TunnelChannel(std::int64_t client) : client_(client) {}

  void send(std::string message) override {
    report({{"event", "tunnelSend"}, {"client", client_}, {"value", message}});
  }

 private:
  std::int64_t client_;
};

class Tunnel final : public sextet::Transport {
 public:
  explicit Tunnel(std::int64_t client) : client_(client) {}

  std::unique_ptr<sextet::Channel> open(std::shared_ptr<sextet::ChannelSink> sink, std::stop_token /*stop*/) override {
    const std::scoped_lock lock(shared.mutex);
    shared.tunnels[client_] = std::move(sink);
    report({{"event", "tunnelOpen"}, {"client", client_}});
    return std::make_unique<TunnelChannel>(client_);
  }

 private:
  std::int64_t client_;
};

}  // namespace

void report(const sextet::JsonObject& line) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  std::cout << line << std::endl;
}

Ask ask_runner(std::int64_t client, const std::string& event) {
  return [client, event](const sextet::Json& params, const std::stop_token& stop) {
    std::unique_lock lock(shared.mutex);
    const std::int64_t ask = ++shared.last_ask;
    report({{"event", event}, {"client", client}, {"value", params}, {"ask", ask}});
    if (!shared.answered.wait(lock, stop, [ask] { return shared.answers.contains(ask); })) {
      report({{"event", "onAbandoned"}, {"client", client}, {"value", event}});
      throw std::runtime_error("abandoned");
    }
    const sextet::Json order = shared.answers.extract(ask).mapped();
    if (const auto failure = order.find("failure")) throw std::runtime_error(failure->as_string());
    return order["result"];
  };
}

void take_answer(const sextet::Json& order) {
  const std::scoped_lock lock(shared.mutex);
  shared.answers[order["ask"].as_integer()] = order;
  shared.answered.notify_all();
}

std::shared_ptr<sextet::Transport> new_tunnel(std::int64_t client) { return std::make_shared<Tunnel>(client); }

void take_tunnel_order(const sextet::Json& order) {
  std::unique_lock lock(shared.mutex);
  const auto sink = shared.tunnels[order["client"].as_integer()];
  lock.unlock();
  if (!sink) return;
  if (order["op"] == sextet::Json("hangUp")) return sink->closed("the runner hung up");
  sink->message(order["text"].as_string());
}

}  // namespace driver
