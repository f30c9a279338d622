#pragma once

#include <atomic>
#include <memory>
#include <stop_token>

#include "call.hpp"
#include "errors.hpp"
#include "framing.hpp"
#include "link.hpp"

namespace sextet::detail {

using RequestId = std::int64_t;

struct Outgoing {
  std::string text;
  std::shared_ptr<Link> link;
  /// Empty in a response.
  std::string_view method{};
  /// What the name header mirrors.
  const std::string* name = nullptr;
  /// The caller's own headers, and those that mirror a tool's arguments.
  const Headers* headers = nullptr;
  const Headers* mirrored = nullptr;
};

/// Lets a caller read its own reply, which saves a switch between threads. Destroying it drops the reply.
class ReplyStream {
 public:
  virtual ~ReplyStream() = default;

  /// Does I/O until `wake` is called or the time has come. Returns false if another thread does it instead.
  virtual bool pump(TimePoint until) = 0;
  /// Ends the current or next `pump`. Any thread may call it.
  virtual void wake() = 0;
  /// Says that the response has come, so nothing more is needed.
  virtual void release() = 0;
};

/// Where a transport delivers, from any thread.
class Receiver {
 public:
  virtual ~Receiver() = default;

  /// Takes a message or a batch, and throws `JsonError` for other text. `owner` is the request in whose reply it came.
  virtual void receive(std::string_view text, std::optional<RequestId> owner, const ErrorDetails* details) = 0;
  /// Fails a request, unless it has ended already.
  virtual void fail(RequestId id, const Failure& failure) = 0;
  /// Fails every request. The next one needs a new connection.
  virtual void disconnect(const Failure& failure) = 0;
  virtual bool is_pending(RequestId id) = 0;
  virtual bool has_pending() = 0;

  /// Like `receive`, for streams that also carry text that is no message, such as a banner on stdout.
  void receive_or_skip(std::string_view text, std::optional<RequestId> owner = std::nullopt) {
    try {
      receive(text, owner, nullptr);
    } catch (const JsonError&) {
      return;
    }
  }
};

/// The GET stream of a legacy session.
class SideStream {
 public:
  virtual ~SideStream() = default;

  /// Reads the stream until it ends or `stop` stops, and returns why. `position` moves along.
  virtual Failure listen(const Link& link, EventPosition& position, const std::function<void()>& on_open,
                         const std::stop_token& stop) = 0;
};

/// A way to reach a server. Any thread may send.
class Wire {
 public:
  virtual ~Wire() = default;

  [[nodiscard]] virtual bool is_http() const = 0;
  /// Makes it ready to send: starts the child process or opens the channel, if there is none.
  virtual void open(const std::stop_token& closing) = 0;
  virtual std::unique_ptr<ReplyStream> request(RequestId id, Outgoing message) = 0;
  /// Sends something whose reply does not matter, without waiting.
  virtual void post(Outgoing message) = 0;
  /// Waits until nothing that is sent later can overtake what has been posted.
  virtual void flush(const std::stop_token& /*closing*/) {}
  /// Switches to the HTTP+SSE transport. Returns false if it cannot, or had done so before.
  virtual bool fall_back(const std::stop_token& /*closing*/) { return false; }
  /// Null unless messages that belong to no request need a stream of their own.
  virtual SideStream* side_stream() { return nullptr; }
  virtual void close(const Link* link) = 0;
};

}  // namespace sextet::detail
