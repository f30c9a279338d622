#include "subscriptions.hpp"

#include <random>

#include "generated/constants.hpp"
#include "generated/options.hpp"

namespace sextet::detail {
namespace {

/// Between half of the delay and all of it.
Millis with_jitter(Millis delay) {
  std::random_device device;
  return Millis(std::uniform_int_distribution<Millis::rep>(delay.count() / 2, delay.count())(device));
}

std::vector<std::string> listed_uris(const ClientOptions& settings) {
  const auto* uris = std::get_if<std::vector<std::string>>(&settings.resource_subscriptions);
  return uris == nullptr ? std::vector<std::string>() : *uris;
}

}  // namespace

void Subscriptions::start() {
  std::unique_lock lock(mutex_);
  if (!is_wanted()) return;
  const auto pass = schedule();
  lock.unlock();
  sleep_until(after(session_.settings().background_wait), pass->done.get_token());
}

void Subscriptions::subscribe(const std::string& uri, const Interrupts& interrupts) {
  interrupts.check();
  if (!is_utf8(uri)) throw messages::bad_params(interrupts.method, not_utf8().what());
  std::unique_lock lock(mutex_);
  const auto pass = schedule();
  ++owners_[uri];
  pass->claimed.insert(uri);
  lock.unlock();
  try {
    session_.pause(never, interrupts, pass->done.get_token());
    if (pass->error) throw Error(*pass->error);
    if (pass->refusals.contains(uri)) throw Error(pass->refusals.at(uri));
  } catch (const Error&) {
    release(uri);
    throw;
  }
}

void Subscriptions::unsubscribe(const std::string& uri, const Interrupts& interrupts) {
  if (const auto pass = release(uri)) {
    sleep_until(interrupts.deadline, pass->done.get_token(), interrupts.stop, session_.closing());
  }
}

std::shared_ptr<Subscriptions::Pass> Subscriptions::release(const std::string& uri) {
  const std::scoped_lock lock(mutex_);
  const auto owner = owners_.find(uri);
  if (owner == owners_.end() || --owner->second > 0) return nullptr;
  owners_.erase(owner);
  return schedule();
}

void Subscriptions::on_resources_changed() {
  const std::scoped_lock lock(mutex_);
  if (!follows_list() || !is_supervised_) return;
  must_pick_ = true;
  schedule();
}

void Subscriptions::on_connected() {
  const std::scoped_lock lock(mutex_);
  if (listening_ && is_wanted()) schedule();
}

void Subscriptions::on_disconnected(const Error& error) {
  const std::scoped_lock lock(mutex_);
  if (!listening_) return;
  listening_->request_stop();
  // Handlers and logs alone are no reason to start a server again.
  if (wants_changes()) on_end(ListenerEnd::lost, error);
}

bool Subscriptions::follows_list() const {
  return !std::holds_alternative<std::vector<std::string>>(session_.settings().resource_subscriptions);
}

bool Subscriptions::wants_changes() const { return filter(listed_uris(session_.settings())) != SubscriptionFilter(); }

bool Subscriptions::is_wanted() const {
  if (wants_changes()) return true;
  return !session_.is_modern() && (wants_notifications(session_.settings()) || session_.input()->answers_anything());
}

SubscriptionFilter Subscriptions::filter(const std::vector<std::string>& picked) const {
  std::set<std::string> uris(picked.begin(), picked.end());
  for (const auto& [uri, count] : owners_) uris.insert(uri);
  SubscriptionFilter wanted = list_filter(session_.settings());
  if (follows_list()) wanted.resources_list_changed = true;
  if (!uris.empty()) wanted.resource_subscriptions.emplace(uris.begin(), uris.end());
  return wanted;
}

/// Passes run one at a time. Whatever changes before the next one starts shares it.
std::shared_ptr<Subscriptions::Pass> Subscriptions::schedule() {
  if (!is_supervised_) session_.workers().start([this] { supervise(); });
  is_supervised_ = true;
  if (!next_) next_ = std::make_shared<Pass>();
  scheduled_.notify_one();
  return next_;
}

void Subscriptions::on_end(ListenerEnd end, const Error& error, std::optional<Millis> retry) {
  if (decide_listener({.end = end}) == ListenerAction::give_up) {
    if (wants_changes()) warn(error.what());
    return;
  }
  if (!is_wanted()) return;
  const ClientOptions& settings = session_.settings();
  // A server that accepts and then drops at once must not be asked ever faster.
  if (!drop_ && Clock::now() > after(settings.max_reconnect_delay, up_since_)) failures_ = 0;
  const Millis ceiling = std::min(back_off(settings.reconnect_delay, failures_++), settings.max_reconnect_delay);
  const Millis delay = retry ? std::max(*retry, constants::min_poll_interval) : with_jitter(ceiling);
  drop_ = std::make_shared<const Drop>(Drop{drop_ ? drop_->cause : error.what(), delay});
  schedule();
}

void Subscriptions::supervise() {
  while (const auto pass = next_pass()) {
    run(*pass);
    pass->done.request_stop();
  }
  listener_.reset();
}

/// Returns null once the client closes.
std::shared_ptr<Subscriptions::Pass> Subscriptions::next_pass() {
  const std::stop_token closing = session_.closing();
  std::unique_lock lock(mutex_);
  scheduled_.wait(lock, closing, [this] { return next_ != nullptr; });
  if (drop_) scheduled_.wait_until(lock, closing, after(drop_->delay), [] { return false; });
  return closing.stop_requested() ? nullptr : std::exchange(next_, nullptr);
}

void Subscriptions::run(Pass& pass) {
  bool is_connected = false;
  try {
    use_link(session_.open(Interrupts({}, no_options())));
    is_connected = true;
    std::unique_lock lock(mutex_);
    const auto drop = drop_;
    if (std::exchange(must_pick_, false)) {
      lock.unlock();
      picked_ = pick();
      lock.lock();
    }
    const SubscriptionFilter wanted = filter(picked_);
    lock.unlock();
    pass.refusals = listener_->update(wanted);
    report(pass);
    if (drop) on_back(drop);
  } catch (...) {
    const Failure failure = current_failure();
    const ListenerEnd end = is_connected ? end_of(failure) : ListenerEnd::unreachable;
    pass.error = failure.error;
    const std::scoped_lock lock(mutex_);
    if (end != ListenerEnd::refused || pass.claimed.empty()) on_end(end, failure.error);
  }
}

void Subscriptions::use_link(const std::shared_ptr<Link>& link) {
  if (link == link_) return;
  listener_.reset();
  link_ = link;
  const auto report_end = [this](ListenerEnd end, const Error& error, std::optional<Millis> retry) {
    const std::scoped_lock lock(mutex_);
    on_end(end, error, retry);
  };
  const std::scoped_lock lock(mutex_);
  listener_ = new_listener(session_, link, listening_.emplace().get_token(), report_end);
}

std::vector<std::string> Subscriptions::pick() try {
  if (!follows_list()) return listed_uris(session_.settings());
  const auto* selector = std::get_if<ResourceSelector>(&session_.settings().resource_subscriptions);
  std::vector<std::string> uris;
  for (const Resource& resource : list_resources_()) {
    if (selector == nullptr || (*selector)(resource)) uris.push_back(resource.uri);
  }
  return uris;
} catch (...) {
  // The next change of the list, or the next reconnect, tries again.
  warn(current_cause());
  return {};
}

/// Warns of each refusal once, unless a caller hears of it.
void Subscriptions::report(const Pass& pass) {
  for (const auto& [subject, error] : pass.refusals) {
    if (!pass.claimed.contains(subject) && !warned_.contains(subject)) warn(error.what());
  }
  warned_ = pass.refusals;
}

void Subscriptions::on_back(const std::shared_ptr<const Drop>& drop) {
  {
    const std::scoped_lock lock(mutex_);
    if (drop != drop_) return;
    drop_.reset();
    up_since_ = Clock::now();
  }
  on_gap_();
  on_resources_changed();
  const auto& on_reconnect = session_.settings().on_reconnect;
  if (on_reconnect) session_.callbacks().push([&on_reconnect, drop] { on_reconnect(drop->cause); });
}

void Subscriptions::warn(std::string_view cause) {
  if (!session_.closing().stop_requested()) session_.callbacks().warn(messages::listener_refused(cause));
}

}  // namespace sextet::detail
