#pragma once

#include <cstddef>
#include <functional>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

namespace sextet {

/// The items of a list, as an input range. A page is fetched when the one before it is used up, so `begin` and `++`
/// may block and throw.
template <class Item>
class Pages {
 public:
  /// Returns the next page, or nothing after the last.
  using Fetch = std::function<std::optional<std::vector<Item>>()>;

  /// The range's input iterator. Its items may be moved from.
  class iterator {
   public:
    using value_type = Item;
    using difference_type = std::ptrdiff_t;

    explicit iterator(Pages* pages = nullptr) : pages_(pages) {}

    Item& operator*() const { return pages_->page_[pages_->index_]; }
    Item* operator->() const { return &**this; }
    bool operator==(std::default_sentinel_t) const { return pages_->index_ >= pages_->page_.size(); }
    void operator++(int) { ++*this; }

    iterator& operator++() {
      ++pages_->index_;
      pages_->fill();
      return *this;
    }

   private:
    Pages* pages_;
  };

  /// Fetches nothing yet.
  explicit Pages(Fetch fetch) : fetch_(std::move(fetch)) {}

  /// The first item that has not been passed yet.
  iterator begin() {
    fill();
    return iterator(this);
  }

  /// The end of the last page.
  [[nodiscard]] std::default_sentinel_t end() const { return {}; }

 private:
  void fill() {
    while (index_ >= page_.size()) {
      auto next = fetch_();
      if (!next) return;
      page_ = std::move(*next);
      index_ = 0;
    }
  }

  Fetch fetch_;
  std::vector<Item> page_;
  std::size_t index_ = 0;
};

}  // namespace sextet
