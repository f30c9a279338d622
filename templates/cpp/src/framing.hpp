// Cuts byte streams into messages. Both parsers take chunks that end anywhere, and work in linear time.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "function_ref.hpp"

namespace sextet::detail {

using OnMessage = FunctionRef<void(std::string_view)>;

std::string_view without_byte_order_mark(std::string_view text);

/// One message a line. Blank lines are skipped.
class LineParser {
 public:
  explicit LineParser(std::size_t limit) : limit_(limit) {}

  /// Returns false once a line passes the limit.
  bool feed(std::string_view chunk, OnMessage on_line);
  /// Gives up a last line that has no line end.
  void flush(OnMessage on_line);
  [[nodiscard]] std::size_t pending_bytes() const { return pending_.size(); }

 private:
  std::size_t limit_;
  std::string pending_;
};

/// Where a stream of events can be resumed, and how long the server wants the client to wait first.
struct EventPosition {
  std::string last_event_id;
  std::optional<std::chrono::milliseconds> retry;
};

/// Server-sent events, as the HTML standard defines them.
class EventParser {
 public:
  using OnOther = std::function<void(std::string_view type, std::string_view data)>;

  /// `on_other` gets the events that are no messages.
  EventParser(std::size_t limit, EventPosition& position, OnOther on_other = {})
      : limit_(limit), position_(position), on_other_(std::move(on_other)) {}

  /// Returns false once an event passes the limit.
  bool feed(std::string_view chunk, OnMessage on_message);

 private:
  void read_line(std::string_view line, OnMessage on_message);
  void dispatch(OnMessage on_message);

  std::size_t limit_;
  EventPosition& position_;
  OnOther on_other_;
  std::string pending_;
  std::string data_;
  /// The size of the event's data lines, with their field names.
  std::size_t data_bytes_ = 0;
  std::string type_;
  std::optional<std::string> id_;
  bool after_cr_ = false;
  bool at_start_ = true;
};

}  // namespace sextet::detail
