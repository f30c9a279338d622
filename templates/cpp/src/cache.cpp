#include "cache.hpp"

#include "headers.hpp"

namespace sextet::detail {
namespace {

/// What a result says about keeping it.
struct Freshness {
  explicit Freshness(std::string_view raw) {
    Reader::parse(raw, [this](Reader& in) {
      in.members("result", [this](std::string_view key, Reader& value) {
        if (key == "ttlMs" && value.type() == JsonType::number) ttl = Millis(value.integer("ttlMs"));
        if (key == "cacheScope" && value.type() == JsonType::string) scope = CacheScope(value.string("cacheScope"));
      });
    });
  }

  Millis ttl{};
  CacheScope scope;
};

}  // namespace

std::optional<std::string> Cache::fetch(const Operation& operation, const Payload& payload, const CallOptions& options,
                                        const std::function<Answer()>& load) {
  auto [credentials, others] = split_credentials(options.headers);
  std::string key = concat({operation.method, payload.params.text(), options.meta.text(), others});
  std::unique_lock lock(mutex_);
  if (const auto found = by_key_.find(key); found != by_key_.end()) {
    const Entry& entry = *found->second;
    const CacheReadFacts facts{
        .fresh = !options.refresh && Clock::now() < entry.expires,
        .shared = entry.shared,
        .same_credentials = entry.credentials == credentials,
    };
    if (decide_cache_read(facts) == CacheReadAction::serve) return entry.raw;
    remove(key);
  }
  const auto entry = fetching_.insert(fetching_.end(), {std::move(key), &operation, std::move(credentials)});
  lock.unlock();

  Answer answer;
  std::optional<Freshness> freshness;
  try {
    answer = load();
    freshness.emplace(answer.raw);
  } catch (...) {
    // The cursor may have come from a cached page that no longer holds.
    if (payload.params.find("cursor")) clear([&](const Operation& cached) { return &cached == &operation; });
    lock.lock();
    fetching_.erase(entry);
    throw;
  }

  lock.lock();
  const CacheWriteFacts facts{
      .has_ttl = freshness->ttl > Millis::zero(),
      .had_rounds = answer.had_rounds,
      .overtaken = entry->overtaken,
  };
  if (decide_cache_write(facts) == CacheWriteAction::keep && entry->key.size() + answer.raw.size() <= limit_) {
    entry->raw = std::move(answer.raw);
    entry->expires = after(freshness->ttl);
    entry->shared = freshness->scope == CacheScope::public_;
    keep(entry);
  } else {
    fetching_.erase(entry);
  }
  return std::nullopt;
}

void Cache::clear(const std::function<bool(const Operation&)>& is_affected) {
  const std::scoped_lock lock(mutex_);
  for (auto next = kept_.begin(); next != kept_.end();) {
    const Entry& entry = *next++;
    if (is_affected(*entry.operation)) remove(entry.key);
  }
  for (Entry& entry : fetching_) entry.overtaken |= is_affected(*entry.operation);
}

void Cache::keep(Entries::iterator entry) {
  remove(entry->key);
  kept_.splice(kept_.end(), fetching_, entry);
  by_key_.emplace(entry->key, entry);
  size_ += entry->key.size() + entry->raw.size();
  while (size_ > limit_) remove(kept_.front().key);
}

void Cache::remove(std::string_view key) {
  const auto found = by_key_.extract(key);
  if (!found) return;
  size_ -= key.size() + found.mapped()->raw.size();
  kept_.erase(found.mapped());
}

}  // namespace sextet::detail
