#include "http.hpp"

#include "generated/constants.hpp"
#include "generated/operations.hpp"
#include "headers.hpp"
#include "resume.hpp"
#include "side.hpp"
#include "sse.hpp"

namespace sextet::detail {
namespace {

class HttpWire final : public Wire, public SideStream {
 public:
  HttpWire(Route route, Receiver& receiver)
      : route_(std::move(route)),
        receiver_(receiver),
        pool_(route_),
        side_(route_, receiver, pool_),
        sse_(route_, receiver) {}

  [[nodiscard]] bool is_http() const override { return true; }
  SideStream* side_stream() override { return uses_sse_ ? nullptr : this; }

  void open(const std::stop_token& closing) override {
    if (uses_sse_) sse_.open(closing);
  }

  bool fall_back(const std::stop_token& closing) override {
    if (uses_sse_) return false;
    sse_.open(closing);
    uses_sse_ = true;
    return true;
  }

  std::unique_ptr<ReplyStream> request(RequestId id, Outgoing message) override {
    return std::make_unique<Stream>(*this, id, std::move(message));
  }

  void post(Outgoing message) override { side_.send(post_request(message)); }

  void flush(const std::stop_token& closing) override { side_.wait_for_posts(after(route_.settings.timeout), closing); }

  Failure listen(const Link& link, EventPosition& position, const std::function<void()>& on_open,
                 const std::stop_token& stop) override {
    const auto sink = std::make_shared<SideSink>(receiver_);
    sink->position = position;
    sink->on_events = on_open;
    Failure failure = follow_events(route_, link_headers(link), sink, stop);
    position = sink->position;
    return failure;
  }

  void close(const Link* link) override {
    // As for a child process, the last quarter of the time is for letting go.
    const TimePoint limit = after(route_.settings.close_timeout / 4 * 3);
    side_.wait_for_posts(limit);
    if (link != nullptr && link->has_session()) {
      side_.send({HttpMethod::delete_, link_headers(*link)});
      side_.wait_for_posts(limit);
    }
    sse_.close();
    side_.close();
    pool_.close();
  }

 private:
  class Stream final : public ReplyStream {
   public:
    Stream(HttpWire& wire, RequestId id, Outgoing message)
        : wire_(wire),
          message_(std::move(message)),
          sink_(std::make_shared<RequestSink>(id, message_.link->modern, wire.receiver_, wire.route_.settings)) {
      HttpRequest request = wire.post_request(message_);
      auto reply = new_reply();
      if (message_.method == operations::initialize.method) reply->opens = message_.link;
      reply->is_answered_elsewhere = wire.uses_sse_;
      lane_ = wire.pool_.take();
      lane_->exchange.start(std::move(request), std::move(reply));
    }

    ~Stream() override {
      const bool is_reusable = released_ || lane_->exchange.is_done();
      if (is_reusable && wire_.pool_.give(std::move(lane_))) wire_.side_.wake();
    }

    bool pump(TimePoint until) override {
      while (true) {
        lane_->loop.perform();
        const TimePoint now = Clock::now();
        if (woken_.exchange(false) || now >= until) return true;
        if (now >= sink_->resume_at) resume();
        lane_->loop.wait(std::min(until, sink_->resume_at));
      }
    }

    void wake() override {
      woken_ = true;
      if (std::this_thread::get_id() != caller_) lane_->loop.wake();
    }

    void release() override { released_ = true; }

   private:
    std::unique_ptr<Reply> new_reply() {
      return std::make_unique<Reply>(message_.method, sink_, wire_.route_.settings);
    }

    void resume() {
      sink_->resume_at = never;
      Headers headers = wire_.link_headers(*message_.link, message_.headers);
      lane_->exchange.start(events_request(std::move(headers), sink_->position), new_reply());
    }

    HttpWire& wire_;
    Outgoing message_;
    /// The reply shares it, since the pool may go on draining that.
    std::shared_ptr<RequestSink> sink_;
    std::unique_ptr<Lane> lane_;
    std::atomic<bool> woken_ = false;
    bool released_ = false;
    std::thread::id caller_ = std::this_thread::get_id();
  };

  [[nodiscard]] Headers link_headers(const Link& link, const Headers* own = nullptr) const {
    Headers headers = route_.headers;
    link.add_headers(headers);
    if (own != nullptr) add_user_headers(headers, *own, route_.url, route_.settings.allow_insecure_credentials);
    return headers;
  }

  /// Takes the message's text.
  HttpRequest post_request(Outgoing& message) {
    Headers headers = link_headers(*message.link, message.headers);
    headers.emplace("accept", constants::accepted_media_types);
    headers.emplace("content-type", constants::json_media_type);
    if (message.link->modern) {
      if (!message.method.empty()) headers.emplace(constants::method_header, message.method);
      if (message.name) headers.emplace(constants::name_header, encode_header_value(*message.name));
      if (message.mirrored) headers.insert(message.mirrored->begin(), message.mirrored->end());
    }
    return {HttpMethod::post, std::move(headers), std::move(message.text), uses_sse_ ? sse_.post_url() : std::nullopt};
  }

  const Route route_;
  Receiver& receiver_;
  Pool pool_;
  SideTraffic side_;
  SseStream sse_;
  std::atomic<bool> uses_sse_ = false;
};

}  // namespace

std::unique_ptr<Wire> http_wire(Route route, Receiver& receiver) {
  return std::make_unique<HttpWire>(std::move(route), receiver);
}

}  // namespace sextet::detail
