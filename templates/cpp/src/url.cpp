#include "url.hpp"

#include <arpa/inet.h>
#include <curl/curl.h>

#include <memory>

#include "generated/messages.hpp"

namespace sextet::detail {

std::optional<Url> Url::parse(std::string_view text, const Url* base) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parts(curl_url(), curl_url_cleanup);
  const auto set = [&](const std::string& url) {
    return !is_one_of('\0', url) && curl_url_set(parts.get(), CURLUPART_URL, url.c_str(), 0) == CURLUE_OK;
  };
  const auto get = [&](CURLUPart which) {
    char* part = nullptr;
    curl_url_get(parts.get(), which, &part, CURLU_NO_DEFAULT_PORT);
    const std::unique_ptr<char, decltype(&curl_free)> owner(part, curl_free);
    return std::string(part == nullptr ? "" : part);
  };
  if ((base != nullptr && !set(base->target)) || !set(std::string(text))) return std::nullopt;
  const std::string scheme = get(CURLUPART_SCHEME);
  if (scheme != "http" && scheme != "https") return std::nullopt;

  const std::string port = get(CURLUPART_PORT);
  const std::string query = get(CURLUPART_QUERY);
  Url url;
  url.host = lower_case(get(CURLUPART_HOST));
  url.origin = concat({scheme, "://", url.host, port.empty() ? "" : ":", port});
  url.path = get(CURLUPART_PATH);
  url.target = concat({url.origin, url.path, query.empty() ? "" : "?", query});
  url.encrypted = scheme == "https";
  url.has_credentials = !get(CURLUPART_USER).empty() || !get(CURLUPART_PASSWORD).empty();
  return url;
}

bool Url::is_loopback() const {
  in_addr address{};
  if (inet_pton(AF_INET, host.c_str(), &address) == 1) return ntohl(address.s_addr) >> 24U == IN_LOOPBACKNET;
  return host == "localhost" || host == "[::1]";
}

Url parse_endpoint(std::string_view text) {
  const bool is_web_socket = lower_case(text.substr(0, 2)) == "ws";
  auto url = is_web_socket ? Url::parse(concat({"http", text.substr(2)})) : Url::parse(text);
  if (!url) throw messages::bad_url();
  url->is_web_socket = is_web_socket;
  if (url->has_credentials) throw messages::url_with_credentials();
  return std::move(*url);
}

}  // namespace sextet::detail
