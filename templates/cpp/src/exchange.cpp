#include "exchange.hpp"

#include <poll.h>

#include "generated/constants.hpp"
#include "generated/messages.hpp"
#include "read.hpp"

namespace sextet::detail {
namespace {

void check_multi(CURLMcode code) {
  if (code != CURLM_OK) throw std::runtime_error(curl_multi_strerror(code));
}

}  // namespace

Loop::Loop() {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (started != CURLE_OK) throw std::runtime_error(curl_easy_strerror(started));
  multi_.reset(curl_multi_init());
  if (!multi_) throw std::bad_alloc();
}

void Loop::perform() {
  int count = 0;
  check_multi(curl_multi_perform(get(), &count));
  while (const CURLMsg* message = curl_multi_info_read(get(), &count)) {
    void* exchange = nullptr;
    curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &exchange);
    static_cast<Exchange*>(exchange)->finish(message->data.result);
  }
}

CURLcode Loop::complete(CURL* handle, const std::stop_token& stop) {
  const std::stop_callback on_stop(stop, [this] { wake(); });
  check_multi(curl_multi_add_handle(get(), handle));
  for (int count = 0; !stop.stop_requested(); wait(never)) {
    check_multi(curl_multi_perform(get(), &count));
    if (const CURLMsg* message = curl_multi_info_read(get(), &count)) return message->data.result;
  }
  return CURLE_ABORTED_BY_CALLBACK;
}

void Loop::wait(TimePoint until) { check_multi(curl_multi_poll(get(), nullptr, 0, millis_until(until), nullptr)); }

void Loop::wake() { curl_multi_wakeup(get()); }

template <class Value>
void Exchange::set(CURLoption option, Value value) {
  route_.set(easy_.get(), option, value);
}

/// No exception may pass through libcurl.
template <class Step>
bool Exchange::guarded(const Step& step) noexcept {
  try {
    return step();
  } catch (...) {
    own_cause_ = current_cause();
    return false;
  }
}

Exchange::Exchange(Loop& loop, const Route& route) : loop_(loop), route_(route) {
  route.configure(easy_.get());
  set(CURLOPT_PRIVATE, this);
  set(CURLOPT_ERRORBUFFER, cause_.data());
  set(CURLOPT_PREREQFUNCTION, on_connected);
  set(CURLOPT_PREREQDATA, this);
  set(CURLOPT_HEADERFUNCTION, on_header);
  set(CURLOPT_HEADERDATA, this);
  set(CURLOPT_WRITEFUNCTION, on_data);
  set(CURLOPT_WRITEDATA, this);
  // libcurl counts whole seconds, and gives up a connection only when it is older than this.
  set(CURLOPT_MAXAGE_CONN, static_cast<long>(constants::idle_connection / std::chrono::seconds(1)) - 1);
}

Exchange::~Exchange() { curl_multi_remove_handle(loop_.get(), easy_.get()); }

void Exchange::start(HttpRequest request, std::unique_ptr<ReplyReader> reader) {
  route_.run_hook(easy_.get(), request.headers);
  request_ = std::move(request);
  reader_ = std::move(reader);
  redirected_ = std::move(request_.url);
  hops_ = 0;

  // An empty Expect keeps libcurl from waiting for leave to send a large body, and from repeating after a 417.
  header_lines_.reset(curl_slist_append(nullptr, "Expect:"));
  std::string line;
  for (const auto& [name, value] : request_.headers) {
    line.assign(name).append(value.empty() ? ";" : ": ").append(value);
    if (!header_lines_ || curl_slist_append(header_lines_.get(), line.c_str()) == nullptr) throw std::bad_alloc();
  }
  set(CURLOPT_HTTPHEADER, header_lines_.get());
  set(CURLOPT_CUSTOMREQUEST, request_.method == HttpMethod::delete_ ? "DELETE" : nullptr);
  if (request_.method == HttpMethod::post) {
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.body.size()));
    set(CURLOPT_POSTFIELDS, request_.body.data());
  } else {
    set(CURLOPT_HTTPGET, 1L);
  }
  dispatch();
}

void Exchange::dispatch() {
  location_.reset();
  own_cause_.clear();
  status_ = 0;
  sent_ = false;
  check_multi(curl_multi_remove_handle(loop_.get(), easy_.get()));
  set(CURLOPT_URL, url().target.c_str());
  check_multi(curl_multi_add_handle(loop_.get(), easy_.get()));
}

bool Exchange::is_stale() const {
  // To libcurl 7.88, a TLS connection with unread bytes is alive, even if they are the alert that closes it.
  pollfd connection{CURL_SOCKET_BAD, POLLIN, 0};
  if (!route_.url.encrypted) return false;
  curl_easy_getinfo(easy_.get(), CURLINFO_ACTIVESOCKET, &connection.fd);
  return poll(&connection, 1, 0) > 0;
}

void Exchange::forbid_reuse() { set(CURLOPT_FORBID_REUSE, 1L); }

/// libcurl calls this before it writes a request. A second time, it is about to repeat one that may have run.
int Exchange::on_connected(void* self, char* /*remote*/, char* /*local*/, int /*remote_port*/, int /*local_port*/) {
  auto& exchange = *static_cast<Exchange*>(self);
  const bool may_send = exchange.guarded([&] {
    if (exchange.sent_) exchange.own_cause_ = curl_easy_strerror(CURLE_GOT_NOTHING);
    return !std::exchange(exchange.sent_, true);
  });
  return may_send ? CURL_PREREQFUNC_OK : CURL_PREREQFUNC_ABORT;
}

std::size_t Exchange::on_header(char* line, std::size_t /*unit*/, std::size_t size, void* self) {
  auto& exchange = *static_cast<Exchange*>(self);
  const bool goes_on = exchange.guarded([&] {
    if (exchange.status_ == 0 && trim({line, size}).empty()) exchange.read_head();
    return true;
  });
  return goes_on ? size : CURL_WRITEFUNC_ERROR;
}

std::size_t Exchange::on_data(char* chunk, std::size_t /*unit*/, std::size_t size, void* self) {
  auto& exchange = *static_cast<Exchange*>(self);
  const bool goes_on = exchange.guarded([&] { return !exchange.has_head() || exchange.reader_->data({chunk, size}); });
  return goes_on ? size : CURL_WRITEFUNC_ERROR;
}

void Exchange::read_head() {
  long status = 0;
  curl_easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &status);
  if (status < 200) return;
  status_ = static_cast<int>(status);
  if (classify_http_status(status) == HttpStatus::redirect) location_ = header("location");
  if (!location_) reader_->head(*this);
}

void Exchange::finish(CURLcode code) {
  std::optional<Failure> failure;
  if (code != CURLE_OK || status_ == 0) {
    std::string cause = own_cause_.empty() ? cause_.data() : own_cause_;
    if (cause.empty()) cause = curl_easy_strerror(code == CURLE_OK ? CURLE_GOT_NOTHING : code);
    failure = sent_ ? Failure{messages::connection_broke(url().display(), cause), RetryLoss::broken}
                    : Failure{messages::unreachable(url().display(), cause), RetryLoss::unsent};
  } else if (location_) {
    failure = redirect();
    if (!failure) return;
  }
  const auto reader = std::move(reader_);
  if (failure) {
    reader->fail(*failure);
  } else {
    reader->end(*this);
  }
  std::string().swap(request_.body);
}

std::optional<Failure> Exchange::redirect() {
  const Url& from = url();
  auto to = Url::parse(*location_, &from);
  switch (decide_redirect(
      {.same_origin = to && to->origin == from.origin, .hops_left = hops_ < route_.settings.max_redirects})) {
    case RedirectAction::fail_origin:
      return Failure{messages::foreign_redirect(from.display(), to_utf8(to ? to->display() : *location_))};
    case RedirectAction::fail_limit:
      return Failure{messages::too_many_redirects(from.display(), route_.settings.max_redirects)};
    case RedirectAction::follow:
      break;
  }
  ++hops_;
  redirected_ = std::move(to);
  dispatch();
  return std::nullopt;
}

std::optional<std::string_view> Exchange::header(const char* name) const {
  curl_header* found = nullptr;
  if (curl_easy_header(easy_.get(), name, 0, CURLH_HEADER, -1, &found) != CURLHE_OK) return std::nullopt;
  return trim(found->value);
}

Headers Exchange::headers() const {
  Headers all;
  for (curl_header* each = nullptr; (each = curl_easy_nextheader(easy_.get(), CURLH_HEADER, -1, each)) != nullptr;) {
    std::string& value = all[lower_case(each->name)];
    value.append(value.empty() ? "" : ", ").append(to_utf8(trim(each->value)));
  }
  return all;
}

}  // namespace sextet::detail
