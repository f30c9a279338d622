#pragma once

#include <curl/curl.h>

#include <array>
#include <exception>
#include <memory>

#include "call.hpp"
#include "errors.hpp"
#include "route.hpp"

namespace sextet::detail {

class Exchange;

enum class HttpMethod { get, post, delete_ };

struct HttpRequest {
  HttpMethod method;
  Headers headers;
  std::string body{};
  /// Where it goes, if not to the endpoint.
  std::optional<Url> url{};
};

/// Reads one HTTP reply.
class ReplyReader {
 public:
  virtual ~ReplyReader() = default;

  virtual void head(const Exchange& exchange) = 0;
  /// Returns whether the rest is wanted.
  virtual bool data(std::string_view chunk) = 0;
  virtual void end(const Exchange& exchange) = 0;
  virtual void fail(const Failure& failure) = 0;
};

/// Drives exchanges, and keeps their connections. One thread at a time may use it, but any may call `wake`.
class Loop {
 public:
  Loop();

  /// Does what can be done without waiting.
  void perform();
  /// Runs a handle that is no exchange, on a loop that has nothing else. The handle stays in the loop.
  CURLcode complete(CURL* handle, const std::stop_token& stop);
  void wait(TimePoint until);
  void wake();
  [[nodiscard]] CURLM* get() const { return multi_.get(); }

 private:
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{nullptr, curl_multi_cleanup};
};

/// One HTTP request at a time, with its redirects. Destroying it in the middle closes the connection.
class Exchange {
 public:
  Exchange(Loop& loop, const Route& route);
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange();

  void start(HttpRequest request, std::unique_ptr<ReplyReader> reader);
  [[nodiscard]] bool is_done() const { return reader_ == nullptr; }
  [[nodiscard]] bool has_head() const { return status_ != 0 && !location_; }
  /// Whether the server has said goodbye on the idle connection in a way that libcurl would miss.
  [[nodiscard]] bool is_stale() const;
  /// Closes the connection after the reply, for owners that cannot ask `is_stale`.
  void forbid_reuse();

  [[nodiscard]] const Url& url() const { return redirected_ ? *redirected_ : route_.url; }
  [[nodiscard]] const Headers& sent_headers() const { return request_.headers; }
  [[nodiscard]] int status() const { return status_; }
  [[nodiscard]] std::optional<std::string_view> header(const char* name) const;
  [[nodiscard]] Headers headers() const;

 private:
  friend class Loop;

  static int on_connected(void* self, char* remote, char* local, int remote_port, int local_port);
  static std::size_t on_header(char* line, std::size_t unit, std::size_t size, void* self);
  static std::size_t on_data(char* chunk, std::size_t unit, std::size_t size, void* self);

  template <class Value>
  void set(CURLoption option, Value value);
  template <class Step>
  bool guarded(const Step& step) noexcept;

  void dispatch();
  void read_head();
  void finish(CURLcode code);
  std::optional<Failure> redirect();

  Loop& loop_;
  const Route& route_;
  std::array<char, CURL_ERROR_SIZE> cause_{};
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> header_lines_{nullptr, curl_slist_free_all};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_{curl_easy_init(), curl_easy_cleanup};

  HttpRequest request_{};
  std::unique_ptr<ReplyReader> reader_;
  std::optional<Url> redirected_;
  std::optional<std::string> location_;
  int hops_ = 0;
  int status_ = 0;
  bool sent_ = false;
  /// Why one of our callbacks ended the transfer.
  std::string own_cause_;
};

}  // namespace sextet::detail
