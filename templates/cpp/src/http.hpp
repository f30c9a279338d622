#pragma once

#include "sextet/generated/options.hpp"
#include "transport.hpp"

namespace sextet::detail {

/// Streamable HTTP: one POST for each message, over pooled connections.
std::unique_ptr<Transport> http_transport(std::string_view url, const ClientOptions& settings, Receiver& receiver);

}  // namespace sextet::detail
