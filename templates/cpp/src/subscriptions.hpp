#pragma once

#include <condition_variable>
#include <set>

#include "listeners.hpp"

namespace sextet::detail {

/// Keeps the server's subscriptions in step with what the user wants, across any drop.
/// A supervisor thread does that, and starts when something is first wanted.
class Subscriptions {
 public:
  using ListResources = std::function<std::vector<Resource>()>;

  /// `on_gap` drops what the client has cached, since changes may have been missed.
  Subscriptions(Session& session, ListResources list_resources, std::function<void()> on_gap)
      : session_(session), list_resources_(std::move(list_resources)), on_gap_(std::move(on_gap)) {}

  /// Gives the first subscriptions a while to be confirmed.
  void start();
  void subscribe(const std::string& uri, const Interrupts& interrupts);
  /// It cannot fail: the URI is no longer wanted, whether or not the server hears of it.
  void unsubscribe(const std::string& uri, const Interrupts& interrupts);

  void on_resources_changed();
  /// A call has opened a new connection, which has no subscriptions.
  void on_connected();
  void on_disconnected(const Error& error);

 private:
  /// One round of bringing the server in step with what is wanted.
  struct Pass {
    /// The URIs whose refusal a caller will hear of, so that no warning is needed.
    std::set<std::string> claimed;
    Refusals refusals;
    std::optional<Error> error;
    std::stop_source done;
  };

  struct Drop {
    std::string cause;
    Millis delay;
  };

  /// Returns the pass that will tell the server, if that was the last owner.
  std::shared_ptr<Pass> release(const std::string& uri);
  [[nodiscard]] bool follows_list() const;
  void warn(std::string_view cause);

  // These need the lock.
  [[nodiscard]] bool wants_changes() const;
  [[nodiscard]] bool is_wanted() const;
  [[nodiscard]] SubscriptionFilter filter(const std::vector<std::string>& picked) const;
  std::shared_ptr<Pass> schedule();
  void on_end(ListenerEnd end, const Error& error, std::optional<Millis> retry = std::nullopt);

  // These run on the supervisor.
  void supervise();
  std::shared_ptr<Pass> next_pass();
  void run(Pass& pass);
  void use_link(const std::shared_ptr<Link>& link);
  std::vector<std::string> pick();
  void report(const Pass& pass);
  void on_back(const std::shared_ptr<const Drop>& drop);

  Session& session_;
  ListResources list_resources_;
  std::function<void()> on_gap_;

  std::mutex mutex_;
  std::condition_variable_any scheduled_;
  std::map<std::string, int> owners_;
  std::shared_ptr<Pass> next_;
  std::shared_ptr<const Drop> drop_;
  /// Ends the streams of the listener, if there has been one.
  std::optional<std::stop_source> listening_;
  bool is_supervised_ = false;
  bool must_pick_ = true;
  int failures_ = 0;
  TimePoint up_since_;

  // These belong to the supervisor.
  std::shared_ptr<Link> link_;
  std::unique_ptr<Listener> listener_;
  std::vector<std::string> picked_;
  Refusals warned_;
};

}  // namespace sextet::detail
