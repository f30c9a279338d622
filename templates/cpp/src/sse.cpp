#include "sse.hpp"

#include "generated/constants.hpp"
#include "headers.hpp"
#include "pool.hpp"
#include "read.hpp"

namespace sextet::detail {

HttpRequest events_request(Headers headers, const EventPosition& position) {
  headers.emplace("accept", constants::events_media_type);
  const std::string& id = position.last_event_id;
  if (!id.empty() && is_header_value(id)) headers[std::string(constants::last_event_header)] = id;
  return {HttpMethod::get, std::move(headers)};
}

Failure follow_events(const Route& route, Headers headers, const std::shared_ptr<SideSink>& sink,
                      const std::stop_token& stop) try {
  Lane lane(route);
  const std::stop_callback on_stop(stop, [&] { lane.loop.wake(); });
  lane.exchange.start(events_request(std::move(headers), sink->position),
                      std::make_unique<Reply>("GET", sink, route.settings));
  for (lane.loop.perform(); !sink->end && !stop.stop_requested(); lane.loop.perform()) lane.loop.wait(never);
  return sink->end.value_or(Failure{messages::listener_ended()});
} catch (...) {
  return current_failure();
}

void SseStream::open(const std::stop_token& closing) {
  std::unique_lock lock(mutex_);
  if (is_open_) return;
  lock.unlock();
  close();
  refusal_.reset();
  const std::stop_source settled;
  reader_ = std::jthread([this, settled](const std::stop_token& stop) { read(stop, settled); });
  sleep_until(after(route_.settings.http_probe_timeout), settled.get_token(), closing);

  lock.lock();
  if (is_open_) return;
  const Error error = refusal_.value_or(messages::no_response(route_.url.display()));
  lock.unlock();
  close();
  throw Error(error);
}

std::optional<Url> SseStream::post_url() {
  const std::scoped_lock lock(mutex_);
  return post_url_;
}

void SseStream::read(const std::stop_token& stop, const std::stop_source& settled) {
  const auto sink = std::make_shared<SideSink>(receiver_);
  sink->on_other_event = [&](std::string_view type, std::string_view address) {
    if (type != constants::endpoint_event || settled.stop_requested()) return;
    try {
      const std::scoped_lock lock(mutex_);
      post_url_ = checked_address(address);
      is_open_ = true;
      settled.request_stop();
    } catch (const Error& error) {
      sink->fail({error});
    }
  };
  Failure failure = follow_events(route_, route_.headers, sink, stop);

  std::unique_lock lock(mutex_);
  const bool was_open = std::exchange(is_open_, false);
  refusal_ = failure.error;
  lock.unlock();
  settled.request_stop();
  if (failure.loss) failure.loss = RetryLoss::broken;
  if (was_open && !stop.stop_requested()) receiver_.disconnect(failure);
}

Url SseStream::checked_address(std::string_view address) const {
  auto url = Url::parse(address, &route_.url);
  if (url && url->origin == route_.url.origin) return std::move(*url);
  throw messages::foreign_redirect(route_.url.display(), to_utf8(url ? url->display() : address));
}

}  // namespace sextet::detail
