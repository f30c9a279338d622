// The types of the options that each language declares in its own way.
#pragma once

#include <functional>
#include <stop_token>
#include <variant>

#include "sextet/error.hpp"

namespace sextet {

/// Answers the server, on a thread of its own. The token stops when the answer is no longer wanted.
template <class Params, class Result>
using Handler = std::function<Result(const Params&, std::stop_token)>;

/// Stands for every resource that the server lists.
struct AllResources {};

/// Picks resources from the server's list. It runs on a thread of the client's, and must not call the client.
using ResourceSelector = std::function<bool(const Resource&)>;

/// The resources that a client subscribes to by itself. The default, an empty list of URIs, is none.
using ResourceSubscriptions = std::variant<std::vector<std::string>, AllResources, ResourceSelector>;

/// Runs before each HTTP request, on any thread, with its `CURL*` handle and a map for further headers. It may set
/// how libcurl connects. The URL, method, body, header list and transfer callbacks are the SDK's.
using CurlHook = std::function<void(void* curl, Headers& headers)>;

}  // namespace sextet
