#include "result.hpp"

namespace sextet::detail {
namespace {

ResultAction result_action(const Operation& operation, const std::optional<std::string>& type) {
  const ResultKind kind = type ? classify_result_kind(*type) : ResultKind::complete;
  const ResultAction action =
      decide_result({.kind = kind, .takes_input = operation.takes_input, .may_be_task = operation.may_be_task});
  if (action == ResultAction::fail_type) throw messages::unknown_result_type(operation.method, type.value_or(""));
  return action;
}

/// One bad item must not hide the rest of a list.
std::string without_bad_items(const Operation& operation, std::string_view page, Callbacks& callbacks) {
  std::vector<std::string_view> items;
  Reader::parse(page, [&](Reader& in) {
    in.members("result", [&](std::string_view key, Reader& list) {
      if (key != operation.items_key || list.type() != JsonType::array) return;
      items.clear();
      list.items("result", [&](Reader& item) { items.push_back(item.skip()); });
    });
  });
  if (items.empty()) return std::string(page);

  std::vector<std::string_view> good;
  for (std::int64_t index = 0; index < std::ssize(items); ++index) {
    try {
      operation.check_item(items[index]);
      good.push_back(items[index]);
    } catch (const JsonError& error) {
      callbacks.warn(messages::item_left_out(index, operation.method, error.what()));
    }
  }
  const std::string_view before(page.data(), items.front().data());
  const std::string_view rest(items.back().data() + items.back().size(), page.data() + page.size());
  return concat({before, join(good, ","), rest});
}

}  // namespace

ResultAction visit_result(const Operation& operation, std::string_view raw, Callbacks& callbacks,
                          ResultReader read) try {
  if (raw.empty()) fail_missing("result");
  ResultAction action{};
  const auto visit = [&](Reader& in) {
    action = result_action(operation, in.text_at({"resultType"}));
    if (action == ResultAction::deliver) read(in);
  };
  try {
    Reader::parse(raw, visit);
  } catch (const JsonError&) {
    if (operation.check_item == nullptr) throw;
    Reader::parse(without_bad_items(operation, raw, callbacks), visit);
  }
  return action;
} catch (const JsonError& error) {
  throw messages::malformed(operation.method, error.what());
}

}  // namespace sextet::detail
