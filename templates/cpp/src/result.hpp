#pragma once

#include "callbacks.hpp"
#include "operation.hpp"

namespace sextet::detail {

/// Runs `read` on a complete result. It runs a second time if bad items had to be taken out of a list.
void visit_result(const Operation& operation, std::string_view raw, Callbacks& callbacks,
                  FunctionRef<void(Reader&)> read);

/// Turns a raw result into the operation's type.
template <class Params, class Result>
Result read_result(const TypedOperation<Params, Result>& operation, std::string_view raw, Callbacks& callbacks) {
  std::optional<Result> result;
  visit_result(operation, raw, callbacks, [&](Reader& in) { read_value(in, "result", result.emplace()); });
  return std::move(*result);
}

}  // namespace sextet::detail
