#pragma once

#include "sextet/generated/options.hpp"
#include "sextet/transport.hpp"
#include "wire.hpp"

namespace sextet::detail {

/// Runs the client over a `Transport`: WebSocket, or one of the user's.
std::unique_ptr<Wire> channel_wire(std::shared_ptr<Transport> transport, const ClientOptions& settings,
                                   Receiver& receiver);

}  // namespace sextet::detail
