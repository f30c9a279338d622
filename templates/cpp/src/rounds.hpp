#pragma once

#include "session.hpp"

namespace sextet::detail {

/// The raw result that ended a call's rounds.
struct Answer {
  std::string raw;
  bool is_task = false;
  bool had_rounds = false;
};

using InputRequests = std::map<std::string, InputRequest>;

/// Sends a request, and sends it again with answers for as long as the server asks for input.
/// `read` gets the result, unless that is a task.
Answer converse(Session& session, const Operation& operation, const Payload& payload, const Call& call,
                ResultReader read);

/// Runs the user's handlers. Cancelling or closing ends the wait at once, and tells the handler.
JsonObject answer_all(Session& session, const InputRequests& requests, const Call& call);

}  // namespace sextet::detail
