#include "era.hpp"

#include "generated/constants.hpp"
#include "generated/operations.hpp"
#include "result.hpp"

namespace sextet::detail {
namespace {

using Versions = std::vector<std::string>;

/// The versions that an unsupported-version error lists.
std::optional<Versions> supported_versions(const Error& error) try {
  const ErrorDetails& details = error.details();
  if (classify_error_code(details.code.value_or(0)) != ErrorCode::unsupported_version) return std::nullopt;
  return decode<UnsupportedVersionData>(details.data.value_or(nullptr)).supported;
} catch (const JsonError&) {
  return std::nullopt;
}

ProbeReply probe_reply(const Failure& failure, bool is_http) {
  if (failure.loss && !is_http) return ProbeReply::exit;
  if (failure.loss) return failure.loss == RetryLoss::unsent ? ProbeReply::unreachable : ProbeReply::other;
  switch (failure.error.kind()) {
    case ErrorKind::rpc: {
      const ErrorCode code = classify_error_code(failure.error.details().code.value_or(0));
      return code == ErrorCode::modern_only ? ProbeReply::modern_error : ProbeReply::other;
    }
    case ErrorKind::auth:
      return ProbeReply::unauthorized;
    case ErrorKind::timeout:
      return ProbeReply::silence;
    case ErrorKind::connect:
    case ErrorKind::invalid_response:
      return ProbeReply::other;
    default:
      return ProbeReply::unreachable;
  }
}

bool is_legacy_version(std::string_view version) { return contains(constants::legacy_versions, version); }

ProbeOverlap overlap_of(const Versions& versions) {
  if (contains(versions, constants::modern_version)) return ProbeOverlap::modern;
  return std::any_of(versions.begin(), versions.end(), is_legacy_version) ? ProbeOverlap::legacy : ProbeOverlap::none;
}

HandshakeProbe handshake_probe(ProbeReply reply) {
  if (reply == ProbeReply::silence) return HandshakeProbe::silent;
  return reply == ProbeReply::unauthorized ? HandshakeProbe::unauthorized : HandshakeProbe::answered;
}

HandshakeReply handshake_reply(const std::optional<InitializeResult>& result, const std::optional<Failure>& failure) {
  if (result) {
    return is_legacy_version(result->protocol_version) ? HandshakeReply::accepted : HandshakeReply::foreign_version;
  }
  const Versions versions = supported_versions(failure->error).value_or(Versions());
  if (contains(versions, constants::modern_version)) return HandshakeReply::wants_modern;
  if (failure->error.kind() == ErrorKind::rpc) return HandshakeReply::refused;
  const PostStatus status = classify_post_status(failure->error.details().status.value_or(0));
  return status == PostStatus::no_endpoint ? HandshakeReply::no_endpoint : HandshakeReply::other;
}

Server modern_server(const std::optional<DiscoverResult>& result) {
  Server server{.era = Era::modern, .protocol_version = std::string(constants::modern_version)};
  if (!result) return server;
  if (result->meta) server.info = result->meta->server_info;
  server.capabilities = result->capabilities;
  server.instructions = result->instructions;
  return server;
}

Server legacy_server(const InitializeResult& result) {
  return {
      .era = Era::legacy,
      .protocol_version = result.protocol_version,
      .info = result.server_info,
      .capabilities = result.capabilities,
      .instructions = result.instructions,
  };
}

}  // namespace

/// One of the two is set.
template <class Result>
struct Negotiation::Outcome {
  std::optional<Result> result{};
  std::optional<Failure> failure{};
};

template <class Params, class Result>
Negotiation::Outcome<Result> Negotiation::send(const TypedOperation<Params, Result>& operation, const Params& params,
                                               const std::shared_ptr<Link>& link, Handshake handshake,
                                               TimeoutOption timeout) try {
  const Call call(operation.method, no_options());
  const std::string raw = rpc_.request({link, operation.method, operation.encode(params), timeout, call, handshake});
  return {.result = read_result<Result>(operation, raw, callbacks_)};
} catch (const Lost& lost) {
  return {.failure = lost};
} catch (const Error& error) {
  return {.failure = Failure{error}};
}

Connection Negotiation::connect(std::optional<Era> remembered) {
  rpc_.wire().open(closing_);
  if (settings_.era == EraChoice::legacy || remembered == Era::legacy) return initialize(HandshakeProbe::skipped, {});
  return probe(settings_.era == EraChoice::modern);
}

Connection Negotiation::probe(bool modern_only) {
  const bool is_http = rpc_.wire().is_http();
  const auto link = std::make_shared<Link>(rpc_.epoch(), client_info(), input_.capabilities(true));
  const TimeoutOption brief = is_http ? &ClientOptions::http_probe_timeout : &ClientOptions::stdio_probe_timeout;
  // With no fallback to turn to, a slow server gets the usual time.
  const TimeoutOption timeout = modern_only ? operations::discover.timeout : brief;
  const auto [result, failure] = send(operations::discover, {}, link, Handshake::probe, timeout);
  const auto versions = result ? result->supported_versions : supported_versions(failure->error);
  const ProbeReply reply = versions ? ProbeReply::versions : probe_reply(*failure, is_http);
  const ProbeOverlap overlap = overlap_of(versions.value_or(Versions()));

  switch (decide_probe({.reply = reply, .overlap = overlap, .modern_only = modern_only})) {
    case ProbeAction::use_modern:
      return {link, modern_server(result)};
    case ProbeAction::restart_and_initialize:
      rpc_.wire().open(closing_);
      [[fallthrough]];
    case ProbeAction::initialize:
      return initialize(handshake_probe(reply), failure);
    case ProbeAction::fail_versions: {
      const std::string others = modern_only ? "" : concat({", ", join(constants::legacy_versions, ", ")});
      throw messages::no_common_version(join(*versions, ", "), concat({constants::modern_version, others}));
    }
    case ProbeAction::fail_not_modern:
      throw messages::not_modern(failure->error.what(), failure->error.details());
    case ProbeAction::report:
      break;
  }
  throw Error(failure->error);
}

Connection Negotiation::initialize(HandshakeProbe probed, const std::optional<Failure>& probe_failure) {
  const auto link = std::make_shared<Link>(rpc_.epoch());
  const InitializeRequestParams params{
      .protocol_version = std::string(constants::legacy_version),
      .capabilities = input_.capabilities(false),
      .client_info = client_info(),
  };
  const auto& operation = operations::initialize;
  const auto [result, failure] = send(operation, params, link, Handshake::initialize, operation.timeout);
  const HandshakeReply reply = handshake_reply(result, failure);

  switch (decide_handshake({.reply = reply, .probe = probed, .legacy_only = settings_.era == EraChoice::legacy})) {
    case HandshakeAction::use_legacy:
      link->set_version(result->protocol_version);
      rpc_.notify(link, notifications::initialized);
      rpc_.wire().flush(closing_);
      return {link, legacy_server(*result)};
    case HandshakeAction::fall_back_to_sse:
      if (fall_back()) return initialize(probed, probe_failure);
      break;
    case HandshakeAction::probe_again:
      return probe(true);
    case HandshakeAction::fail_versions:
      throw messages::no_common_version(result->protocol_version, join(constants::legacy_versions, ", "));
    case HandshakeAction::report_probe:
      throw Error(probe_failure->error);
    case HandshakeAction::report:
      break;
  }
  throw Error(failure->error);
}

/// If the URL is no event stream either, the POST's failure says more than this one.
bool Negotiation::fall_back() try { return rpc_.wire().fall_back(closing_); } catch (const Error& error) {
  if (error.kind() == ErrorKind::blocked) throw;
  return false;
}

Implementation Negotiation::client_info() const {
  if (settings_.client_info) return *settings_.client_info;
  return {.name = std::string(constants::sdk_name), .version = std::string(constants::sdk_version)};
}

}  // namespace sextet::detail
