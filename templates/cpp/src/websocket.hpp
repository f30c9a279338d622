#pragma once

#include "route.hpp"
#include "sextet/transport.hpp"

namespace sextet::detail {

/// One message in each text frame. It exists only in a build with SEXTET_WEBSOCKET.
std::shared_ptr<Transport> web_socket_transport(Route route);

}  // namespace sextet::detail
