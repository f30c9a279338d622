#include "route.hpp"

#include <fcntl.h>
#include <openssl/err.h>
#include <openssl/pem.h>

#include <cstdlib>
#include <system_error>

#include "headers.hpp"

namespace sextet::detail {
namespace {

int close_on_exec(void* /*unused*/, curl_socket_t socket, curlsocktype /*purpose*/) {
  return fcntl(socket, F_SETFD, FD_CLOEXEC) == 0 ? CURL_SOCKOPT_OK : CURL_SOCKOPT_ERROR;
}

/// Without this, OpenSSL would ask on the terminal.
int no_passphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*unused*/) { return -1; }

[[noreturn]] void fail_openssl() {
  const char* reason = ERR_reason_error_string(ERR_peek_last_error());
  ERR_clear_error();
  throw std::runtime_error(reason == nullptr ? "" : reason);
}

template <class Object>
std::shared_ptr<Object> read_pem(const std::string& path, Object* (*read)(BIO*, Object**, pem_password_cb*, void*),
                                 void (*free)(Object*)) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> file(BIO_new_file(path.c_str(), "r"), BIO_free);
  if (!file) {
    const int code = errno;
    ERR_clear_error();
    throw std::system_error(code, std::generic_category());
  }
  Object* object = read(file.get(), nullptr, no_passphrase, nullptr);
  if (object == nullptr) fail_openssl();
  return {object, free};
}

/// libcurl would take any path here, and fail later as if the server were at fault.
void check_certificates(const ClientOptions& settings) {
  try {
    if (settings.ca_file) read_pem(*settings.ca_file, PEM_read_bio_X509, X509_free);
  } catch (const std::runtime_error& error) {
    throw messages::bad_ca_file(*settings.ca_file, error.what());
  }
  const auto& either = settings.cert_file ? settings.cert_file : settings.key_file;
  if (!either) return;
  try {
    const auto certificate = read_pem(*either, PEM_read_bio_X509, X509_free);
    const auto key = read_pem(settings.key_file.value_or(*either), PEM_read_bio_PrivateKey, EVP_PKEY_free);
    if (X509_check_private_key(certificate.get(), key.get()) != 1) fail_openssl();
  } catch (const std::runtime_error& error) {
    throw messages::bad_certificate(error.what());
  }
}

std::optional<std::string> proxy_of_environment(const Url& url) {
  // The proxy would see the credentials that are meant for loopback.
  if (url.is_loopback()) return std::nullopt;
  for (const char* name :
       {url.encrypted ? "https_proxy" : "http_proxy", url.encrypted ? "HTTPS_PROXY" : "HTTP_PROXY"}) {
    const char* value = std::getenv(name);
    if (value == nullptr || *value == '\0') continue;
    const bool has_scheme = std::string_view(value).find("://") != std::string_view::npos;
    return concat({has_scheme ? "" : "http://", value});
  }
  return std::nullopt;
}

}  // namespace

Route::Route(Url endpoint, const ClientOptions& options) : url(std::move(endpoint)), settings(options) {
  add_user_headers(headers, settings.headers, url, settings.allow_insecure_credentials);
  check_certificates(settings);
  const auto proxy = settings.proxy ? settings.proxy : proxy_of_environment(url);
  if (proxy && !Url::parse(*proxy)) throw messages::bad_proxy();
  proxy_ = proxy.value_or("");
}

void Route::configure(CURL* handle) const {
  set(handle, CURLOPT_SOCKOPTFUNCTION, close_on_exec);
  set(handle, CURLOPT_NOSIGNAL, 1L);
  set(handle, CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
  // Otherwise cancelling and closing would wait for a name lookup.
  set(handle, CURLOPT_QUICK_EXIT, 1L);
  set(handle, CURLOPT_PROXY, proxy_.c_str());
  set(handle, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
  // libcurl reads NO_PROXY itself, but that is only for the proxy of the environment.
  if (settings.proxy) set(handle, CURLOPT_NOPROXY, "");
  if (settings.ca_file) {
    set(handle, CURLOPT_CAINFO, settings.ca_file->c_str());
    set(handle, CURLOPT_CAPATH, static_cast<const char*>(nullptr));
  }
  if (const auto& either = settings.cert_file ? settings.cert_file : settings.key_file) {
    set(handle, CURLOPT_SSLCERT, either->c_str());
    set(handle, CURLOPT_SSLKEY, settings.key_file.value_or(*either).c_str());
  }
}

void Route::run_hook(CURL* handle, Headers& request_headers) const {
  if (!settings.http_client) return;
  Headers added;
  settings.http_client(handle, added);
  add_user_headers(request_headers, added, url, settings.allow_insecure_credentials);
  // The redirect table decides, so that no header goes to another origin.
  set(handle, CURLOPT_FOLLOWLOCATION, 0L);
}

}  // namespace sextet::detail
