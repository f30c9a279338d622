#include "errors.hpp"

#include "generated/messages.hpp"

namespace sextet {

Error::Error(ErrorKind kind, const std::string& message, const ErrorDetails& details)
    : std::runtime_error(message), kind_(kind), details_(std::make_shared<const ErrorDetails>(details)) {}

namespace detail {

void Failure::raise() const {
  if (loss) throw Lost{*this};
  throw Error(error);
}

std::string current_cause() {
  try {
    throw;
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "an exception that is no std::exception";
  }
}

Failure current_failure() {
  try {
    throw;
  } catch (const Lost& lost) {
    return lost;
  } catch (const Error& error) {
    return {error};
  } catch (...) {
    return {messages::cannot_open(current_cause())};
  }
}

}  // namespace detail
}  // namespace sextet
