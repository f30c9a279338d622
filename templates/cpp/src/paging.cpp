#include "paging.hpp"

namespace sextet::detail {

bool Trail::goes_on(std::string_view method, const std::optional<std::string>& cursor, std::int64_t max_pages) const {
  if (fetched_.empty()) return true;
  const PageFacts facts{
      .has_cursor = cursor.has_value(),
      .seen = fetched_.contains(cursor),
      .pages_left = std::ssize(fetched_) < max_pages,
  };
  switch (decide_page(facts)) {
    case PageAction::stop:
      return false;
    case PageAction::fail_loop:
      throw messages::cursor_loop(method);
    case PageAction::fail_limit:
      throw messages::too_many_pages(method, max_pages);
    case PageAction::fetch_next:
      break;
  }
  return true;
}

}  // namespace sextet::detail
