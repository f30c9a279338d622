#include "read.hpp"

#include <simdjson.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <memory>

#include "text.hpp"

namespace sextet::detail {
namespace {

namespace ondemand = simdjson::ondemand;

/// Checking recurses, so the depth is bounded to protect the stack.
constexpr int max_depth = 512;
/// A thread keeps its parser, unless a large text has made it grow.
constexpr std::size_t max_kept_bytes = std::size_t{256} * 1024;

[[noreturn]] void fail_syntax(simdjson::error_code error) { throw JsonError(simdjson::error_message(error)); }

template <class Value>
Value checked(simdjson::simdjson_result<Value> result) {
  if (result.error() != simdjson::SUCCESS) fail_syntax(result.error());
  return std::move(result).value_unsafe();
}

/// The text of a string up to its closing quote, which simdjson has seen.
std::string_view up_to_quote(const char* start) {
  const char* end = start;
  while (*end != '"') end += *end == '\\' ? 2 : 1;
  return {start, end};
}

/// JavaScript servers cut strings between the halves of a pair, and simdjson refuses such a half.
std::string without_lone_surrogates(std::string_view escaped) {
  std::string text(escaped);
  const auto is_half = [&](std::size_t at, unsigned first) {
    unsigned unit = 0;
    if (at + 6 <= text.size() && text.compare(at, 2, "\\u") == 0)
      std::from_chars(&text[at + 2], &text[at + 6], unit, 16);
    return (unit & 0xFC00U) == first;
  };
  for (std::size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
    if (is_half(at, 0xD800) && is_half(at + 6, 0xDC00)) {
      at += 6;
    } else if (is_half(at, 0xD800) || is_half(at, 0xDC00)) {
      text.replace(at + 2, 4, "FFFD");
    }
  }
  return text;
}

/// `escaped` is followed by its quote and by padding. The parser's own buffer would overflow if read twice.
std::optional<std::string> try_unescape(const ondemand::parser& parser, std::string_view escaped) {
  std::string text(escaped.size() + simdjson::SIMDJSON_PADDING, '\0');
  auto* end = reinterpret_cast<std::uint8_t*>(text.data());
  const ondemand::raw_json_string raw(reinterpret_cast<const std::uint8_t*>(escaped.data()));
  std::string_view written;
  if (parser.unescape(raw, end).get(written) != simdjson::SUCCESS) return std::nullopt;
  text.resize(written.size());
  return text;
}

/// simdjson checks a number only by converting it, which fails for valid ones that no double can hold.
bool is_json_number(std::string_view text) {
  const auto take = [&](std::string_view characters) {
    const bool found = !text.empty() && is_one_of(text.front(), characters);
    if (found) text.remove_prefix(1);
    return found;
  };
  const auto take_digits = [&] {
    const auto count = std::find_if_not(text.begin(), text.end(), is_digit) - text.begin();
    text.remove_prefix(count);
    return count > 0;
  };
  take("-");
  if (!take("0") && !take_digits()) return false;
  if (take(".") && !take_digits()) return false;
  if (!take("eE")) return text.empty();
  take("+-");
  return take_digits() && text.empty();
}

bool has_escapes(std::string_view text) { return text.find('\\') != std::string_view::npos; }

std::string unescape(const ondemand::parser& parser, std::string_view escaped) {
  if (auto text = try_unescape(parser, escaped)) return std::move(*text);
  const simdjson::padded_string mended(without_lone_surrogates(escaped) + '"');
  if (auto text = try_unescape(parser, {mended.data(), escaped.size()})) return std::move(*text);
  fail_syntax(simdjson::STRING_ERROR);
}

}  // namespace

struct Scratch {
  ondemand::parser parser;
  std::string padded;
};

struct Source {
  std::string_view text;
  Scratch& scratch;
  ondemand::document document;
};

struct Reader::Cursor {
  Cursor(Source& from, ondemand::value at) : source(from), value(at), token(trim(value.raw_json_token())) {}

  /// The object, at its first member, even after a look inside.
  ondemand::object& rewound() {
    if (!object) return object.emplace(checked(value.get_object()));
    checked(object->reset());
    return *object;
  }

  /// Calls `visit` with each key and value, until it returns false.
  template <class Visit>
  void each_member(const Visit& visit) {
    for (auto member : rewound()) {
      ondemand::field field = checked(std::move(member));
      const std::string_view key = up_to_quote(field.key().raw());
      Cursor child(source, field.value());
      Reader reader(child);
      if (!(has_escapes(key) ? visit(unescape(source.scratch.parser, key), reader) : visit(key, reader))) return;
    }
  }

  /// The text of the value, once it has been taken.
  std::string_view taken_text() {
    const bool is_container = token.starts_with('{') || token.starts_with('[');
    const std::string_view copy =
        is_container ? trim({token.data(), checked(source.document.current_location())}) : token;
    return source.text.substr(copy.data() - source.scratch.padded.data() - 1, copy.size());
  }

  Source& source;
  ondemand::value value;
  std::string_view token;
  std::optional<ondemand::object> object;
};

void Reader::parse(std::string_view text, FunctionRef<void(Reader&)> visit) {
  thread_local std::unique_ptr<Scratch> kept;
  auto scratch = kept ? std::move(kept) : std::make_unique<Scratch>();
  // Inside brackets, a scalar at the root is a value like any other, and every value has a token after it.
  std::string& padded = scratch->padded;
  padded.reserve(text.size() + 2 + simdjson::SIMDJSON_PADDING);
  padded.assign(1, '[').append(text).append(1, ']').append(simdjson::SIMDJSON_PADDING, ' ');
  Source source{text, *scratch, checked(scratch->parser.iterate(padded.data(), text.size() + 2, padded.size()))};

  int count = 0;
  for (auto item : checked(source.document.get_array())) {
    if (++count > 1) fail_syntax(simdjson::TRAILING_CONTENT);
    Cursor cursor(source, checked(item));
    Reader reader(cursor);
    visit(reader);
  }
  if (count == 0) fail_syntax(simdjson::EMPTY);
  if (source.document.current_location().error() == simdjson::SUCCESS) fail_syntax(simdjson::TRAILING_CONTENT);
  if (text.size() <= max_kept_bytes) kept = std::move(scratch);
}

JsonType Reader::type() const { return type_of(*cursor_.token.data()); }

bool Reader::is_null() const { return cursor_.token == "null"; }

bool Reader::boolean(Place place) {
  if (cursor_.token != "true" && cursor_.token != "false") fail_mismatch(place, "a boolean");
  return cursor_.token == "true";
}

std::int64_t Reader::integer(Place place) {
  std::int64_t exact = 0;
  if (cursor_.value.get(exact) == simdjson::SUCCESS) return exact;
  double near = 0;
  const bool is_whole = cursor_.value.get(near) == simdjson::SUCCESS && std::trunc(near) == near;
  if (!is_whole || std::abs(near) >= 0x1p63) fail_mismatch(place, "an integer");
  return static_cast<std::int64_t>(near);
}

double Reader::number(Place place) {
  double value = 0;
  if (cursor_.value.get(value) != simdjson::SUCCESS) fail_mismatch(place, "a number");
  return value;
}

std::string Reader::string(Place place) {
  if (cursor_.value.get_raw_json_string().error() != simdjson::SUCCESS) fail_mismatch(place, "a string");
  const std::string_view inside = cursor_.token.substr(1, cursor_.token.size() - 2);
  return has_escapes(inside) ? unescape(cursor_.source.scratch.parser, inside) : std::string(inside);
}

void Reader::items(Place place, FunctionRef<void(Reader&)> visit) {
  if (type() != JsonType::array) fail_mismatch(place, "a list");
  for (auto item : checked(cursor_.value.get_array())) {
    Cursor child(cursor_.source, checked(item));
    Reader reader(child);
    visit(reader);
  }
}

void Reader::members(Place place, FunctionRef<void(std::string_view, Reader&)> visit) {
  if (type() != JsonType::object) fail_mismatch(place, "an object");
  cursor_.each_member([&](std::string_view key, Reader& value) {
    visit(key, value);
    return true;
  });
}

Json Reader::json() {
  validate(0);
  const std::string_view text = cursor_.taken_text();
  Json json;
  if (type() != JsonType::object && type() != JsonType::array) {
    json.text_ = text;
    return json;
  }
  std::size_t size = 0;
  json.text_.resize(text.size() + simdjson::SIMDJSON_PADDING);
  const auto error = simdjson::minify(text.data(), text.size(), json.text_.data(), size);
  if (error != simdjson::SUCCESS) fail_syntax(error);
  json.text_.resize(size);
  return json;
}

JsonObject Reader::object(Place place) {
  if (type() != JsonType::object) fail_mismatch(place, "an object");
  JsonObject object;
  object.text_ = json().text_;
  return object;
}

std::string_view Reader::skip() {
  if (type() == JsonType::object) checked(cursor_.rewound().raw_json());
  if (type() == JsonType::array) checked(checked(cursor_.value.get_array()).raw_json());
  return cursor_.taken_text();
}

bool Reader::has(Path path) {
  bool found = false;
  look(path.begin(), path.end(), [&](Reader& value) { found = !value.is_null(); });
  return found;
}

std::optional<std::string> Reader::text_at(Path path) {
  std::optional<std::string> text;
  look(path.begin(), path.end(), [&](Reader& value) {
    if (value.type() == JsonType::string) text = value.string("the member");
  });
  return text;
}

void Reader::look(const std::string_view* key, const std::string_view* end, FunctionRef<void(Reader&)> visit) {
  if (key == end) return visit(*this);
  if (type() != JsonType::object) return;
  cursor_.each_member([&](std::string_view name, Reader& value) {
    if (name == *key) value.look(key + 1, end, visit);
    return name != *key;
  });
}

/// simdjson checks only what is read, so a value that stays raw is walked through.
void Reader::validate(int depth) {
  constexpr Place place = "a value";
  if (depth > max_depth) fail_syntax(simdjson::DEPTH_ERROR);
  switch (type()) {
    case JsonType::object:
      return members(place, [depth](std::string_view, Reader& value) { value.validate(depth + 1); });
    case JsonType::array:
      return items(place, [depth](Reader& value) { value.validate(depth + 1); });
    case JsonType::string:
      if (has_escapes(cursor_.token)) {
        string(place);
      } else {
        checked(cursor_.value.get_raw_json_string());
      }
      return;
    case JsonType::number:
      if (!is_json_number(cursor_.token)) fail_syntax(simdjson::NUMBER_ERROR);
      return;
    case JsonType::boolean:
      boolean(place);
      return;
    case JsonType::null:
      if (!is_null()) fail_mismatch(place, "JSON");
  }
}

JsonType type_of(char first) noexcept {
  if (first == '{') return JsonType::object;
  if (first == '[') return JsonType::array;
  if (first == '"') return JsonType::string;
  if (first == 't' || first == 'f') return JsonType::boolean;
  return first == '-' || is_digit(first) ? JsonType::number : JsonType::null;
}

bool is_utf8(std::string_view bytes) { return simdjson::validate_utf8(bytes); }

std::string to_utf8(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const std::string_view character = bytes.substr(0, std::max(std::countl_one<std::uint8_t>(bytes.front()), 1));
    const bool is_valid = is_utf8(character);
    text += is_valid ? character : "\uFFFD";
    bytes.remove_prefix(is_valid ? character.size() : 1);
  }
  return text;
}

JsonError not_utf8() { return JsonError("a string is not UTF-8"); }

void fail_missing(Place place) { throw JsonError(concat({place, " is missing"})); }

void fail_mismatch(Place place, std::string_view wanted) { throw JsonError(concat({place, " is not ", wanted})); }

}  // namespace sextet::detail
