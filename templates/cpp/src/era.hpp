#pragma once

#include "rpc.hpp"

namespace sextet::detail {

struct Connection {
  std::shared_ptr<Link> link;
  Server server;
};

/// Finds out which era the server speaks, and opens a connection in it.
class Negotiation {
 public:
  Negotiation(Rpc& rpc, const ClientOptions& settings, Callbacks& callbacks, const Input& input,
              std::stop_token closing)
      : rpc_(rpc), settings_(settings), callbacks_(callbacks), input_(input), closing_(std::move(closing)) {}

  /// `remembered` is the era of the previous connection to this endpoint.
  Connection connect(std::optional<Era> remembered);

 private:
  template <class Result>
  struct Outcome;

  Connection probe(bool modern_only);
  Connection initialize(HandshakeProbe probed, const std::optional<Failure>& probe_failure);
  bool fall_back();
  [[nodiscard]] Implementation client_info() const;

  template <class Params, class Result>
  Outcome<Result> send(const TypedOperation<Params, Result>& operation, const Params& params,
                       const std::shared_ptr<Link>& link, Handshake handshake, TimeoutOption timeout);

  Rpc& rpc_;
  const ClientOptions& settings_;
  Callbacks& callbacks_;
  const Input& input_;
  std::stop_token closing_;
};

}  // namespace sextet::detail
