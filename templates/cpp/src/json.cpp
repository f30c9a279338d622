#include "sextet/json.hpp"

#include <ostream>

#include "read.hpp"
#include "write.hpp"

namespace sextet {
namespace {

constexpr detail::Place whole_value = "the value";

}  // namespace

Json::Json(std::string_view value) {
  text_.reserve(value.size() + 2);
  detail::append_quoted(text_, value);
}

Json::Json(std::initializer_list<JsonMember> members) : text_("{}") {
  for (const auto& [key, value] : members) append_member(key, value);
}

Json Json::array(const std::vector<Json>& items) { return detail::to_json(items); }

Json Json::number(double value) { return detail::to_json(value); }

Json Json::parse(std::string_view text) { return detail::read_text<Json>(text, whole_value); }

JsonObject JsonObject::parse(std::string_view text) { return detail::read_text<JsonObject>(text, whole_value); }

JsonType Json::type() const noexcept { return detail::type_of(text().front()); }

bool Json::as_bool() const { return detail::read_text<bool>(text(), whole_value); }

std::int64_t Json::as_integer() const { return detail::read_text<std::int64_t>(text(), whole_value); }

double Json::as_number() const { return detail::read_text<double>(text(), whole_value); }

std::string Json::as_string() const { return detail::read_text<std::string>(text(), whole_value); }

JsonObject Json::as_object() const { return JsonObject::parse(text()); }

std::vector<Json> Json::items() const { return detail::read_text<std::vector<Json>>(text(), whole_value); }

std::vector<JsonMember> Json::members() const {
  std::vector<JsonMember> all;
  const auto add = [&](std::string_view key, detail::Reader& value) {
    all.emplace_back(std::string(key), value.json());
  };
  detail::Reader::parse(text(), [&](detail::Reader& in) { in.members(whole_value, add); });
  return all;
}

std::optional<Json> Json::find(std::string_view key) const {
  std::optional<Json> found;
  const auto match = [&](std::string_view name, detail::Reader& value) {
    if (name == key) found = value.json();
  };
  detail::Reader::parse(text(), [&](detail::Reader& in) { in.members(whole_value, match); });
  return found;
}

Json Json::operator[](std::string_view key) const {
  auto found = find(key);
  if (!found) detail::fail_missing(std::string(key).c_str());
  return std::move(*found);
}

void Json::append_member(std::string_view key, const Json& value) {
  if (&value == this) return append_member(key, Json(value));
  if (text_.size() <= 2) {
    text_ = "{";
  } else {
    text_.back() = ',';
  }
  detail::append_quoted(text_, key);
  text_.append(1, ':').append(value.text()).append(1, '}');
}

std::ostream& operator<<(std::ostream& out, const Json& value) { return out << value.text(); }

}  // namespace sextet
