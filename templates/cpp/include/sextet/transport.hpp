#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

namespace sextet {

/// Where a channel delivers. Any thread may call it, even after the channel has gone.
class ChannelSink {
 public:
  virtual ~ChannelSink() = default;

  /// Takes one message from the server.
  virtual void message(std::string_view text) = 0;
  /// Says that the channel has ended. Calls in flight are then lost.
  virtual void closed(std::string_view cause) = 0;
};

/// An open line to a server. The client closes it by destroying it.
class Channel {
 public:
  virtual ~Channel() = default;

  /// Sends one message. Throwing ends the channel.
  virtual void send(std::string message) = 0;
};

/// A way of your own to reach a server: anything that carries whole JSON-RPC messages in both directions.
class Transport {
 public:
  virtual ~Transport() = default;

  /// Opens a channel, also after one has ended. One thread of the client's opens, uses and destroys each.
  /// Closing waits for that thread, so whatever blocks it must give up at `stop`.
  virtual std::unique_ptr<Channel> open(std::shared_ptr<ChannelSink> sink, std::stop_token stop) = 0;
};

}  // namespace sextet
