#pragma once

#include "tasks.hpp"
#include "tool_index.hpp"

namespace sextet::detail {

/// Everything that a tool call involves beyond a plain request.
class Tools {
 public:
  /// `forget` drops what the client knows of the tools, after a sign that it is out of date.
  Tools(Session& session, ToolIndex& index, Tasks& tasks, std::function<void()> forget)
      : session_(session), index_(index), tasks_(tasks), forget_(std::move(forget)) {}

  /// With `wants_handle`, a task is returned instead of awaited.
  ToolStart call(const CallToolRequestParams& params, const Call& call, bool wants_handle);

 private:
  ToolStart send(const CallToolRequestParams& params, Call call, const Definition* definition, bool wants_handle);
  void check_output(const std::string& name, Definition& definition, const CallToolResult& result);

  Session& session_;
  ToolIndex& index_;
  Tasks& tasks_;
  std::function<void()> forget_;
};

}  // namespace sextet::detail
