#pragma once

#include "callbacks.hpp"
#include "sextet/command.hpp"
#include "wire.hpp"

namespace sextet::detail {

/// Messages as lines on a child process's stdin and stdout.
std::unique_ptr<Wire> stdio_wire(const Command& command, const ClientOptions& settings, Receiver& receiver,
                                 Callbacks& callbacks);

}  // namespace sextet::detail
