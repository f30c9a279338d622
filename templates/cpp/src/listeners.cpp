#include "listeners.hpp"

#include <set>

#include "generated/constants.hpp"
#include "generated/operations.hpp"

namespace sextet::detail {
namespace {

using Uris = std::set<std::string>;

Uris uris_of(const SubscriptionFilter& filter) {
  if (!filter.resource_subscriptions) return {};
  return {filter.resource_subscriptions->begin(), filter.resource_subscriptions->end()};
}

/// A stream of notifications, which a worker reads. Destroying this ends the stream, and waits for the worker.
class Feed {
 public:
  /// Reads until the stream ends, and returns why. It calls `on_open` once the stream is up.
  using Read = std::function<Failure(const std::stop_token& stop, const std::function<void()>& on_open)>;

  /// `on_end` gets an end that `wait_until_open` does not throw, unless the client asked for it.
  Feed(Session& session, const std::stop_token& dropped, const Read& read, const std::function<void(Failure)>& on_end)
      : session_(session) {
    session.workers().start([this, dropped, read, on_end, finished = finished_] {
      run(dropped, read, on_end);
      finished.request_stop();
    });
  }

  ~Feed() {
    stop_.request_stop();
    sleep_until(never, finished_.get_token());
  }

  /// Throws if the stream ends before it is up and before the time has come.
  void wait_until_open(TimePoint until) {
    session_.pause(until, Interrupts({}, no_options()), settled_.get_token());
    const std::scoped_lock lock(mutex_);
    settled_.request_stop();
    if (is_stillborn_) end_->raise();
  }

  std::optional<Failure> end() {
    const std::scoped_lock lock(mutex_);
    return end_;
  }

 private:
  void run(const std::stop_token& dropped, const Read& read, const std::function<void(Failure)>& on_end) {
    const std::stop_callback on_drop(dropped, [this] { stop_.request_stop(); });
    Failure failure = read(stop_.get_token(), [this] { settled_.request_stop(); });
    if (stop_.stop_requested()) failure = {messages::listener_ended(), RetryLoss::broken};
    std::unique_lock lock(mutex_);
    end_ = failure;
    is_stillborn_ = settled_.request_stop();
    lock.unlock();
    if (!is_stillborn_ && !stop_.stop_requested()) on_end(failure);
  }

  Session& session_;
  std::stop_source stop_;
  std::stop_source settled_;
  std::stop_source finished_;
  std::mutex mutex_;
  std::optional<Failure> end_;
  bool is_stillborn_ = false;
};

Refusals not_granted(const SubscriptionFilter& asked, const SubscriptionFilter& granted) {
  Refusals refusals;
  const Json granted_lists = to_json(granted);
  for (const auto& [name, wanted] : to_json(asked).members()) {
    if (wanted == Json(true) && granted_lists.find(name) != wanted) refusals.emplace(name, messages::not_watched(name));
  }
  const Uris granted_uris = uris_of(granted);
  for (const std::string& uri : uris_of(asked)) {
    if (!granted_uris.contains(uri)) refusals.emplace(uri, messages::not_watched(uri));
  }
  return refusals;
}

/// One listen request, which a changed filter replaces.
class ModernListener final : public Listener {
 public:
  ModernListener(Session& session, std::stop_token dropped, OnListenerEnd on_end)
      : session_(session), dropped_(std::move(dropped)), on_end_(std::move(on_end)) {}

  Refusals update(const SubscriptionFilter& filter) override {
    if (filter == SubscriptionFilter()) {
      feed_.reset();
      return {};
    }
    if (!feed_ || feed_->end() || filter != filter_) replace(filter);
    return refusals_;
  }

 private:
  void replace(const SubscriptionFilter& filter) {
    const auto refusals = std::make_shared<Refusals>();
    const auto read = [this, filter, refusals](const std::stop_token& stop, const std::function<void()>& on_open) {
      try {
        session_.listen(filter, {.stop = stop}, [&](const SubscriptionFilter& granted) {
          *refusals = not_granted(filter, granted);
          on_open();
        });
        return Failure{messages::listener_ended(), RetryLoss::broken};
      } catch (...) {
        return current_failure();
      }
    };
    const auto on_end = [this](const Failure& failure) { on_end_(end_of(failure), failure.error, std::nullopt); };
    auto feed = std::make_unique<Feed>(session_, dropped_, read, on_end);
    feed->wait_until_open(never);
    // The old stream goes only now, so that no change falls between the two.
    feed_ = std::move(feed);
    filter_ = filter;
    refusals_ = std::move(*refusals);
  }

  Session& session_;
  std::stop_token dropped_;
  OnListenerEnd on_end_;
  SubscriptionFilter filter_;
  Refusals refusals_;
  std::unique_ptr<Feed> feed_;
};

/// One subscribe request for each URI, and on HTTP the session's GET stream.
class LegacyListener final : public Listener {
 public:
  LegacyListener(Session& session, std::shared_ptr<Link> link, std::stop_token dropped, OnListenerEnd on_end)
      : session_(session), link_(std::move(link)), dropped_(std::move(dropped)), on_end_(std::move(on_end)) {}

  Refusals update(const SubscriptionFilter& filter) override {
    try {
      open_stream();
    } catch (const Error&) {
      if (filter != SubscriptionFilter()) throw;
    }
    const Uris wanted = uris_of(filter);
    for (const std::string& uri : Uris(subscribed_)) {
      if (wanted.contains(uri)) continue;
      subscribed_.erase(uri);
      send(operations::unsubscribe_resource, uri);
    }
    Refusals refusals;
    for (const std::string& uri : wanted) {
      if (subscribed_.contains(uri)) continue;
      if (const auto refusal = send(operations::subscribe_resource, uri)) {
        refusals.emplace(uri, *refusal);
      } else {
        subscribed_.insert(uri);
      }
    }
    return refusals;
  }

 private:
  /// Throws an `Error` for the server's refusal, which stands for the whole session.
  void open_stream() {
    SideStream* side = session_.wire().side_stream();
    if (side == nullptr) return;
    const bool is_first = !feed_;
    if (feed_) {
      const auto end = feed_->end();
      if (!end) return;
      if (!end->loss) end->raise();
      feed_.reset();
    }
    const auto read = [this, side, is_first](const std::stop_token& stop, const std::function<void()>& on_open) {
      Failure failure = side->listen(*link_, position_, on_open, stop);
      if (failure.loss != RetryLoss::session_expired) return failure;
      // A 404 to the first GET is more often a missing route than an ended session.
      if (is_first) return Failure{failure.error};
      session_.forget(link_, failure.error);
      return failure;
    };
    const auto on_end = [this](const Failure& failure) { on_end_(end_of(failure), failure.error, position_.retry); };
    feed_.emplace(session_, dropped_, read, on_end);
    // What a server sends before the stream is open is lost, but some send no headers until their first event.
    feed_->wait_until_open(after(constants::stream_drain));
  }

  /// Returns the server's refusal, and throws any other failure.
  std::optional<Error> send(const TypedOperation<ResourceRequestParams, EmptyResult>& operation,
                            const std::string& uri) try {
    session_.send(link_, operation, operation.encode({.uri = uri}), Call(operation.method, no_options()));
    return std::nullopt;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::rpc) throw;
    return error;
  }

  Session& session_;
  std::shared_ptr<Link> link_;
  std::stop_token dropped_;
  OnListenerEnd on_end_;
  Uris subscribed_;
  /// It belongs to the feed's worker.
  EventPosition position_;
  std::optional<Feed> feed_;
};

}  // namespace

ListenerEnd end_of(const Failure& failure) {
  if (failure.loss) return ListenerEnd::lost;
  return failure.error.kind() == ErrorKind::timeout ? ListenerEnd::unreachable : ListenerEnd::refused;
}

std::unique_ptr<Listener> new_listener(Session& session, const std::shared_ptr<Link>& link,
                                       const std::stop_token& dropped, const OnListenerEnd& on_end) {
  if (link->modern) return std::make_unique<ModernListener>(session, dropped, on_end);
  return std::make_unique<LegacyListener>(session, link, dropped, on_end);
}

}  // namespace sextet::detail
