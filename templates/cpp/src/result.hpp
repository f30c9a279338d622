#pragma once

#include "callbacks.hpp"
#include "generated/decisions.hpp"
#include "operation.hpp"

namespace sextet::detail {

using ResultReader = FunctionRef<void(Reader&)>;

/// Returns what a raw result asks of the client, and runs `read` on it if it is complete. That runs a second time if
/// bad items had to be taken out of a list.
ResultAction visit_result(const Operation& operation, std::string_view raw, Callbacks& callbacks, ResultReader read);

/// A reader that fills `result` anew each time.
template <class Result>
auto read_into(Result& result) {
  return [&result](Reader& in) {
    result = Result();
    read_value(in, "result", result);
  };
}

/// Turns the raw result of an operation that has no rounds and no task into a type.
template <class Result>
Result read_result(const Operation& operation, std::string_view raw, Callbacks& callbacks) {
  Result result;
  visit_result(operation, raw, callbacks, read_into(result));
  return result;
}

/// Decodes a raw result, whatever type it says that it has.
template <class Result>
Result decode_result(std::string_view method, std::string_view raw) try {
  if (raw.empty()) fail_missing("result");
  return read_text<Result>(raw, "result");
} catch (const JsonError& error) {
  throw messages::malformed(method, error.what());
}

}  // namespace sextet::detail
