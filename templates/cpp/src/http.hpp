#pragma once

#include "route.hpp"
#include "wire.hpp"

namespace sextet::detail {

/// Streamable HTTP: one POST for each message, over pooled connections. After `fall_back`, it is HTTP+SSE.
std::unique_ptr<Wire> http_wire(Route route, Receiver& receiver);

}  // namespace sextet::detail
