#include "http.hpp"

#include <openssl/err.h>
#include <openssl/pem.h>

#include <system_error>

#include "generated/constants.hpp"
#include "generated/operations.hpp"
#include "headers.hpp"
#include "reply.hpp"
#include "side.hpp"

namespace sextet::detail {
namespace {

/// libcurl would take any path here, and fail later as if the server were at fault.
void check_certificates(const std::string& path) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> file(BIO_new_file(path.c_str(), "r"), BIO_free);
  const std::string cause = file ? "it holds none in PEM form" : std::generic_category().message(errno);
  X509* certificate = file ? PEM_read_bio_X509(file.get(), nullptr, nullptr, nullptr) : nullptr;
  ERR_clear_error();
  if (certificate == nullptr) throw messages::bad_ca_file(path, cause);
  X509_free(certificate);
}

class HttpStream final : public ReplyStream {
 public:
  HttpStream(std::unique_ptr<Channel> channel, Pool& pool, SideTraffic& side)
      : channel_(std::move(channel)), pool_(pool), side_(side) {}

  ~HttpStream() override {
    const bool is_reusable = released_ || channel_->exchange.is_done();
    if (is_reusable && pool_.give(std::move(channel_))) side_.wake();
  }

  bool pump(TimePoint until) override {
    while (true) {
      channel_->loop.perform();
      if (woken_.exchange(false) || Clock::now() >= until) return true;
      channel_->loop.wait(until);
    }
  }

  void wake() override {
    woken_ = true;
    if (std::this_thread::get_id() != caller_) channel_->loop.wake();
  }

  void release() override { released_ = true; }

 private:
  std::unique_ptr<Channel> channel_;
  Pool& pool_;
  SideTraffic& side_;
  std::atomic<bool> woken_ = false;
  bool released_ = false;
  std::thread::id caller_ = std::this_thread::get_id();
};

class HttpTransport final : public Transport {
 public:
  HttpTransport(std::string_view url, const ClientOptions& settings, Receiver& receiver)
      : url_(parse_endpoint(url)),
        settings_(settings),
        receiver_(receiver),
        pool_(url_, settings),
        side_(url_, settings, receiver, pool_) {
    add_user_headers(headers_, settings.headers, url_, settings.allow_insecure_credentials);
    if (settings.ca_file) check_certificates(*settings.ca_file);
  }

  [[nodiscard]] bool is_http() const override { return true; }
  void open() override {}

  std::unique_ptr<ReplyStream> request(RequestId id, Outgoing message) override {
    auto opens = message.method == operations::initialize.method ? message.link : nullptr;
    auto reply = std::make_unique<Reply>(id, message.method, std::move(opens), receiver_, settings_.max_message_bytes);
    HttpRequest request = post_request(std::move(message));
    auto channel = pool_.take();
    channel->exchange.start(std::move(request), std::move(reply));
    return std::make_unique<HttpStream>(std::move(channel), pool_, side_);
  }

  void post(Outgoing message) override { side_.send(post_request(std::move(message))); }

  void flush(const std::stop_token& closing) override { side_.wait_for_posts(after(settings_.timeout), closing); }

  void listen(const Link& link, const std::stop_token& closing) override {
    Headers headers = link_headers(link);
    headers.emplace("accept", constants::events_media_type);
    side_.send({HttpMethod::get, std::move(headers)});
    // What a server logs before the stream is open is lost, but some send no headers until their first event.
    side_.wait_for_listener(after(constants::stream_drain), closing);
  }

  void close(const Link* link) override {
    // As for a child process, the last quarter of the time is for letting go.
    const TimePoint limit = after(settings_.close_timeout / 4 * 3);
    side_.wait_for_posts(limit);
    if (link != nullptr && link->has_session()) {
      side_.send({HttpMethod::delete_, link_headers(*link)});
      side_.wait_for_posts(limit);
    }
    side_.close();
    pool_.close();
  }

 private:
  [[nodiscard]] Headers link_headers(const Link& link) const {
    Headers headers = headers_;
    link.add_headers(headers);
    return headers;
  }

  [[nodiscard]] HttpRequest post_request(Outgoing message) const {
    Headers headers = link_headers(*message.link);
    if (message.headers) add_user_headers(headers, *message.headers, url_, settings_.allow_insecure_credentials);
    headers.emplace("accept", constants::accepted_media_types);
    headers.emplace("content-type", constants::json_media_type);
    if (message.link->modern) {
      if (!message.method.empty()) headers.emplace(constants::method_header, message.method);
      if (message.name) headers.emplace(constants::name_header, encode_header_value(*message.name));
    }
    return {HttpMethod::post, std::move(headers), std::move(message.text)};
  }

  const Url url_;
  const ClientOptions& settings_;
  Receiver& receiver_;
  Headers headers_;
  Pool pool_;
  SideTraffic side_;
};

}  // namespace

std::unique_ptr<Transport> http_transport(std::string_view url, const ClientOptions& settings, Receiver& receiver) {
  return std::make_unique<HttpTransport>(url, settings, receiver);
}

}  // namespace sextet::detail
