#pragma once

#include <deque>

#include "output.hpp"
#include "param_headers.hpp"
#include "session.hpp"

namespace sextet::detail {

/// What a call needs to know of its tool.
struct Definition {
  bool repeatable = false;
  TaskNeed task_need = TaskNeed::never;
  ParamHeaders headers;
  std::optional<JsonObject> output_schema;
  std::once_flag compiled;
  /// Compiled on first use. It stays empty if the schema is unusable.
  Validator validator;
};

/// The tools that the client has seen listed, kept apart for each set of per-call credentials.
class ToolIndex {
 public:
  using ListAll = std::function<void(const CallOptions&)>;

  ToolIndex(Session& session, ListAll list_all) : session_(session), list_all_(std::move(list_all)) {}

  /// Lists the tools if need be, unless that has been tried. A list that fails or is slow does not stop the call.
  std::shared_ptr<Definition> find(const std::string& name, const Call& call);
  /// Learns from a page of tools, and takes out those whose headers are invalid.
  ListToolsResult learn(const Call& call, const std::function<ListToolsResult()>& fetch_page);
  void clear();

 private:
  struct Scope {
    std::string credentials;
    std::unordered_map<std::string, std::shared_ptr<Definition>> definitions;
    /// Until when calls wait for the list, once it has been asked for.
    std::optional<TimePoint> patience;
    std::stop_source loaded;
  };

  /// Needs the lock.
  const std::shared_ptr<Scope>& scope_of(const CallOptions& options);
  void load(const Headers& headers);

  Session& session_;
  ListAll list_all_;
  std::mutex mutex_;
  /// The oldest is first.
  std::deque<std::shared_ptr<Scope>> scopes_;
};

}  // namespace sextet::detail
