// Where the runner plays the other side: as the user who answers handlers, and as the far end of a tunnel.
#pragma once

#include "dispatch.hpp"

namespace driver {

void report(const sextet::JsonObject& line);

/// A handler that reports its question, and waits for an `answer` order.
Ask ask_runner(std::int64_t client, const std::string& event);
void take_answer(const sextet::Json& order);

std::shared_ptr<sextet::Transport> new_tunnel(std::int64_t client);
/// Takes a `deliver` or `hangUp` order.
void take_tunnel_order(const sextet::Json& order);

}  // namespace driver
