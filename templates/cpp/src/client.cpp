#include "sextet/client.hpp"

#include "channel.hpp"
#include "generated/options.hpp"
#include "http.hpp"
#include "runtime.hpp"
#include "stdio.hpp"
#include "websocket.hpp"

namespace sextet {
namespace detail {
namespace {

std::shared_ptr<Runtime> open_runtime(ClientOptions options, const WireFactory& create_wire) {
  check_options(options);
  auto runtime = std::make_shared<Runtime>(std::move(options), create_wire);
  try {
    runtime->session.open(Interrupts({}, no_options()));
    runtime->subscriptions.start();
  } catch (...) {
    runtime->session.close();
    throw;
  }
  return runtime;
}

std::unique_ptr<Wire> url_wire(std::string_view url, const ClientOptions& settings, Receiver& receiver,
                               Callbacks& /*callbacks*/) {
  Route route(parse_endpoint(url), settings);
  if (!route.url.is_web_socket) return http_wire(std::move(route), receiver);
#ifdef SEXTET_WEBSOCKET
  return channel_wire(web_socket_transport(std::move(route)), settings, receiver);
#else
  throw messages::not_available("WebSocket", "the SDK was built without -DSEXTET_WEBSOCKET=ON");
#endif
}

/// An operation for a method that the spec lacks.
Operation custom_operation(std::string_view method) {
  // A method goes into a header and into JSON as it is.
  const auto fits = [](char c) { return is_alphanumeric(c) || is_one_of(c, "_$./:-"); };
  if (method.empty() || !std::all_of(method.begin(), method.end(), fits))
    throw messages::bad_method(Json(method).text());
  return {
      .method = method,
      .legacy_method = method,
      .modern_method = method,
      .repeatable = false,
      .takes_input = false,
      .may_be_task = false,
      .timeout = &ClientOptions::timeout,
  };
}

/// Returns the params without their `_meta`, whose members go to `meta` unless it has them.
JsonObject take_meta(std::string_view method, const JsonObject& params, JsonObject& meta) try {
  const auto split = decode<RequestParams>(params);
  for (const auto& [key, value] : split.meta.value_or(JsonObject()).members()) {
    if (!meta.find(key)) meta.append(key, value);
  }
  return split.extra;
} catch (const JsonError& error) {
  throw messages::bad_params(method, error.what());
}

}  // namespace
}  // namespace detail

Client Client::connect(std::string_view url, ClientOptions options) {
  return Client(detail::open_runtime(std::move(options), std::bind_front(detail::url_wire, url)));
}

Client Client::connect(const Command& command, ClientOptions options) {
  return Client(detail::open_runtime(std::move(options), std::bind_front(detail::stdio_wire, command)));
}

Client Client::connect(std::shared_ptr<Transport> transport, ClientOptions options) {
  const auto create_wire = [&](const ClientOptions& settings, detail::Receiver& receiver, detail::Callbacks&) {
    return detail::channel_wire(std::move(transport), settings, receiver);
  };
  return Client(detail::open_runtime(std::move(options), create_wire));
}

Client& Client::operator=(Client&& other) noexcept {
  if (this != &other) {
    close();
    runtime_ = std::move(other.runtime_);
  }
  return *this;
}

Client::~Client() { close(); }

Era Client::get_era() const { return runtime_->session.server()->era; }

Server Client::get_server() const { return *runtime_->session.server(); }

std::optional<DiscoverResult> Client::discover(const CallOptions& options) {
  if (get_era() != Era::modern) return std::nullopt;
  return runtime_->invoke(detail::operations::discover, {}, options);
}

Catalog Client::inspect_catalog(const CallOptions& options) { return collect_catalog(options); }

// A callback may destroy the client during a call, so each of these holds the runtime until it returns.

ToolStart Client::start_tool(std::string name, JsonObject arguments, const CallOptions& options) {
  const CallToolRequestParams params{.name = std::move(name), .arguments = std::move(arguments)};
  return std::shared_ptr(runtime_)->tools.call(params, {detail::operations::call_tool.method, options}, true);
}

DetailedTask Client::get_task(const std::string& task_id, const CallOptions& options) {
  return std::shared_ptr(runtime_)->tasks.get(task_id, {detail::operations::poll_task.method, options});
}

CallToolResult Client::wait_for_task(const std::string& task_id, const CallOptions& options) {
  return std::shared_ptr(runtime_)->tasks.wait(task_id, std::nullopt, {detail::operations::poll_task.method, options});
}

void Client::subscribe(const std::string& uri, const CallOptions& options) {
  std::shared_ptr(runtime_)->subscriptions.subscribe(uri, {"subscribe", options});
}

void Client::unsubscribe(const std::string& uri, const CallOptions& options) {
  std::shared_ptr(runtime_)->subscriptions.unsubscribe(uri, {"unsubscribe", options});
}

void Client::set_roots(std::vector<Root> roots) { std::shared_ptr(runtime_)->session.set_roots(std::move(roots)); }

Json Client::request(std::string_view method, const JsonObject& params, const CallOptions& options) {
  const detail::Operation operation = detail::custom_operation(method);
  CallOptions merged = options;
  const detail::Payload payload{detail::take_meta(method, params, merged.meta), nullptr};
  const std::string raw = std::shared_ptr(runtime_)->session.exchange(operation, payload, {method, merged});
  return raw.empty() ? Json() : detail::decode_result<Json>(method, raw);
}

void Client::set_log_level(const LoggingLevel& level, const CallOptions& options) {
  std::shared_ptr(runtime_)->session.set_log_level(level, options);
}

void Client::close() noexcept {
  if (const auto runtime = runtime_) runtime->session.close();
}

}  // namespace sextet
