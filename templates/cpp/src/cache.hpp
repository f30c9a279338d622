#pragma once

#include <list>

#include "rounds.hpp"

namespace sextet::detail {

/// Results that a modern server lets the client keep for a while.
class Cache {
 public:
  explicit Cache(std::size_t limit) : limit_(limit) {}

  /// Returns the raw result if the cache has it. If not, it runs `load`, and returns nothing.
  std::optional<std::string> fetch(const Operation& operation, const Payload& payload, const CallOptions& options,
                                   const std::function<Answer()>& load);
  void clear(const std::function<bool(const Operation&)>& is_affected);

 private:
  struct Entry {
    std::string key;
    const Operation* operation;
    std::string credentials;
    std::string raw{};
    TimePoint expires{};
    bool shared = false;
    /// A change notice came while its request was out.
    bool overtaken = false;
  };

  using Entries = std::list<Entry>;

  /// These need the lock.
  void keep(Entries::iterator entry);
  void remove(std::string_view key);

  const std::size_t limit_;
  std::mutex mutex_;
  /// The oldest is first.
  Entries kept_;
  Entries fetching_;
  std::unordered_map<std::string_view, Entries::iterator> by_key_;
  std::size_t size_ = 0;
};

}  // namespace sextet::detail
