#pragma once

#include <mutex>
#include <thread>

#include "reply.hpp"

namespace sextet::detail {

/// A GET for a stream of events, from a position on.
HttpRequest events_request(Headers headers, const EventPosition& position);

/// Reads a stream that belongs to no request, on this thread, until it ends or `stop` stops. Returns why.
Failure follow_events(const Route& route, Headers headers, const std::shared_ptr<SideSink>& sink,
                      const std::stop_token& stop);

/// The stream of a 2024-11-05 HTTP+SSE server. It brings every message, and its first event says where to post.
class SseStream {
 public:
  SseStream(const Route& route, Receiver& receiver) : route_(route), receiver_(receiver) {}

  /// Opens the stream, unless it is open.
  void open(const std::stop_token& closing);
  std::optional<Url> post_url();
  void close() { reader_ = {}; }

 private:
  void read(const std::stop_token& stop, const std::stop_source& settled);
  [[nodiscard]] Url checked_address(std::string_view address) const;

  const Route& route_;
  Receiver& receiver_;
  std::mutex mutex_;
  bool is_open_ = false;
  std::optional<Url> post_url_;
  std::optional<Error> refusal_;
  std::jthread reader_;
};

}  // namespace sextet::detail
