#pragma once

#include <curl/curl.h>

#include "errors.hpp"
#include "generated/messages.hpp"
#include "sextet/generated/options.hpp"
#include "url.hpp"

namespace sextet::detail {

/// The way to an endpoint: its URL, and the headers, TLS and proxy settings that HTTP and WebSocket share.
class Route {
 public:
  /// Throws if a setting cannot be used.
  Route(Url endpoint, const ClientOptions& options);

  /// Gives a new handle the client's settings.
  void configure(CURL* handle) const;
  /// Lets the user's hook, if there is one, change a handle and add headers.
  void run_hook(CURL* handle, Headers& request_headers) const;

  template <class Value>
  void set(CURL* handle, CURLoption option, Value value) const {
    const CURLcode code = curl_easy_setopt(handle, option, value);
    if (code != CURLE_OK)
      throw Lost{{messages::unreachable(url.display(), curl_easy_strerror(code)), RetryLoss::unsent}};
  }

  const Url url;
  const ClientOptions& settings;
  /// The client's headers, checked.
  Headers headers;

 private:
  /// Empty for none.
  std::string proxy_;
};

}  // namespace sextet::detail
