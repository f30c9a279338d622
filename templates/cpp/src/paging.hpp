#pragma once

#include <set>

#include "runtime.hpp"
#include "sextet/generated/rpc_code.hpp"
#include "sextet/paging.hpp"

namespace sextet::detail {

/// Follows the cursors of one list.
class Trail {
 public:
  /// Whether to fetch the page at `cursor`. Throws if the list would never end.
  bool goes_on(std::string_view method, const std::optional<std::string>& cursor, std::int64_t max_pages) const;
  void add_page(const std::optional<std::string>& cursor) { fetched_.insert(cursor); }

 private:
  std::set<std::optional<std::string>> fetched_;
};

template <class Params, class Page, class Item>
Pages<Item> paginate(const std::shared_ptr<Runtime>& runtime, const TypedOperation<Params, Page>& operation,
                     std::vector<Item> Page::* items, Params params, const CallOptions& options) {
  auto fetch = [runtime, &operation, items, params = std::move(params), options,
                trail = Trail()]() mutable -> std::optional<std::vector<Item>> {
    if (!trail.goes_on(operation.method, params.cursor, runtime->session.settings().max_pages)) return std::nullopt;
    Page page = runtime->invoke(operation, params, options);
    trail.add_page(std::exchange(params.cursor, page.next_cursor));
    return std::move(page.*items);
  };
  return Pages<Item>(std::move(fetch));
}

/// All items of a list that the client reads by itself.
template <class Item>
std::vector<Item> collect(Pages<Item> pages) {
  std::vector<Item> items;
  try {
    for (Item& item : pages) items.push_back(std::move(item));
  } catch (const Error& error) {
    // Many servers announce resources and have no method for templates.
    if (!items.empty() || error.details().code != rpc_code::method_not_found) throw;
  }
  return items;
}

}  // namespace sextet::detail
