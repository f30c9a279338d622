#include "framing.hpp"

#include <algorithm>
#include <utility>

#include "text.hpp"

namespace sextet::detail {
namespace {

/// Passes on what is pending and then `rest` as one text, which is copied only if it came in pieces.
void complete(std::string& pending, std::string_view rest, OnMessage use) {
  if (pending.empty()) return use(rest);
  pending += rest;
  use(std::exchange(pending, {}));
}

void emit_line(std::string_view line, OnMessage on_line) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  line = without_byte_order_mark(line);
  if (!line.empty()) on_line(line);
}

}  // namespace

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

bool LineParser::feed(std::string_view chunk, OnMessage on_line) {
  for (std::size_t end = chunk.find('\n'); end != std::string_view::npos; end = chunk.find('\n')) {
    if (pending_.size() + end > limit_) return false;
    complete(pending_, chunk.substr(0, end), [&](std::string_view line) { emit_line(line, on_line); });
    chunk.remove_prefix(end + 1);
  }
  pending_ += chunk;
  return pending_.size() <= limit_;
}

void LineParser::flush(OnMessage on_line) { emit_line(std::exchange(pending_, {}), on_line); }

bool EventParser::feed(std::string_view chunk, OnMessage on_message) {
  if (chunk.empty()) return true;
  std::size_t start = after_cr_ && chunk.front() == '\n' ? 1 : 0;
  after_cr_ = chunk.back() == '\r';
  std::size_t cr = chunk.find('\r', start);
  std::size_t lf = chunk.find('\n', start);
  for (std::size_t end = std::min(cr, lf); end != std::string_view::npos; end = std::min(cr, lf)) {
    if (data_bytes_ + pending_.size() + end - start > limit_) return false;
    complete(pending_, chunk.substr(start, end - start), [&](std::string_view line) { read_line(line, on_message); });
    start = end == cr && lf == cr + 1 ? end + 2 : end + 1;
    if (cr < start) cr = chunk.find('\r', start);
    if (lf < start) lf = chunk.find('\n', start);
  }
  pending_ += chunk.substr(start);
  return data_bytes_ + pending_.size() <= limit_;
}

void EventParser::read_line(std::string_view line, OnMessage on_message) {
  if (std::exchange(at_start_, false)) line = without_byte_order_mark(line);
  if (line.empty()) return dispatch(on_message);
  const std::string_view field = line.substr(0, line.find(':'));
  std::string_view value = line.substr(std::min(field.size() + 1, line.size()));
  if (value.starts_with(' ')) value.remove_prefix(1);
  if (field == "event") type_ = value;
  if (field == "id" && !is_one_of('\0', value)) id_ = value;
  if (const auto millis = field == "retry" ? parse_count(value) : std::nullopt) position_.retry.emplace(*millis);
  if (field == "data") {
    if (data_bytes_ > 0) data_ += '\n';
    data_ += value;
    data_bytes_ += line.size();
  }
}

void EventParser::dispatch(OnMessage on_message) {
  const std::string data = std::exchange(data_, {});
  const std::string type = std::exchange(type_, {});
  data_bytes_ = 0;
  if (id_) position_.last_event_id = *std::exchange(id_, std::nullopt);
  if (data.empty()) return;
  if (type.empty() || type == "message") return on_message(data);
  if (on_other_) on_other_(type, data);
}

}  // namespace sextet::detail
