#include "sextet/client.hpp"

#include "generated/operations.hpp"
#include "generated/options.hpp"
#include "http.hpp"
#include "session.hpp"
#include "stdio.hpp"

namespace sextet {
namespace {

std::shared_ptr<detail::Session> open_session(ClientOptions options, const detail::TransportFactory& create_transport) {
  detail::check_options(options);
  auto session = std::make_shared<detail::Session>(std::move(options), create_transport);
  try {
    session->open(detail::Interrupts({}, CallOptions()));
  } catch (...) {
    session->close();
    throw;
  }
  return session;
}

}  // namespace

Client Client::connect(std::string_view url, ClientOptions options) {
  const auto create_transport = [&](const ClientOptions& settings, detail::Receiver& receiver, detail::Callbacks&) {
    return detail::http_transport(url, settings, receiver);
  };
  return Client(open_session(std::move(options), create_transport));
}

Client Client::connect(const Command& command, ClientOptions options) {
  return Client(open_session(std::move(options), std::bind_front(detail::stdio_transport, command)));
}

Client& Client::operator=(Client&& other) noexcept {
  if (this != &other) {
    close();
    session_ = std::move(other.session_);
  }
  return *this;
}

Client::~Client() { close(); }

Era Client::get_era() const { return session_->server()->era; }

Server Client::get_server() const { return *session_->server(); }

std::optional<DiscoverResult> Client::discover(const CallOptions& options) {
  if (get_era() != Era::modern) return std::nullopt;
  return session_->invoke(detail::operations::discover, {}, options);
}

Catalog Client::inspect_catalog(const CallOptions& options) { return collect_catalog(options); }

void Client::set_log_level(const LoggingLevel& level, const CallOptions& options) {
  session_->set_log_level(level, options);
}

void Client::close() noexcept {
  if (const auto session = session_) session->close();
}

}  // namespace sextet
