#include "tools.hpp"

#include "generated/operations.hpp"
#include "sextet/generated/rpc_code.hpp"

namespace sextet::detail {

ToolStart Tools::call(const CallToolRequestParams& params, const Call& call, bool wants_handle) {
  for (bool relisted = false;; relisted = true) {
    const auto definition = index_.find(params.name, call);
    ToolStart start;
    try {
      start = send(params, call, definition.get(), wants_handle);
    } catch (const Error& error) {
      const ToolErrorFacts facts{.header_mismatch = error.details().code == rpc_code::header_mismatch,
                                 .relisted = relisted};
      if (decide_tool_error(facts) == ToolErrorAction::report) throw;
      forget_();
      continue;
    }
    if (start.task && wants_handle) return start;
    if (start.task) start.result = tasks_.await_own(*start.task, call);
    const OutputFacts facts{
        .enabled = session_.settings().output_validation != OutputValidation::off,
        .has_schema = definition && definition->output_schema,
        .is_error = start.result->is_error == true,
    };
    if (decide_output(facts) == OutputAction::check) check_output(params.name, *definition, *start.result);
    return start;
  }
}

ToolStart Tools::send(const CallToolRequestParams& params, Call call, const Definition* definition, bool wants_handle) {
  const auto& operation = operations::call_tool;
  const LegacyTaskFacts facts{
      .server_allows = session_.takes_legacy_tasks(),
      .need = definition == nullptr ? TaskNeed::never : definition->task_need,
      .wants_handle = wants_handle,
  };
  const bool asks_for_task = decide_legacy_task(facts) == LegacyTaskAction::ask_for_task;
  std::optional<CallToolRequestParams> as_task;
  if (asks_for_task) as_task.emplace(params).task.emplace();
  const Payload payload = operation.encode(as_task ? *as_task : params);

  Headers mirrored;
  if (definition != nullptr) call.repeatable = definition->repeatable;
  if (definition != nullptr && !definition->headers.empty() && params.arguments) {
    if (!is_utf8(params.arguments->text())) throw messages::bad_params(operation.method, not_utf8().what());
    mirrored = mirror_arguments(definition->headers, *params.arguments);
    call.mirrored = &mirrored;
  }

  ToolStart start;
  const Answer answer = converse(session_, operation, payload, call, [&](Reader& in) {
    if (!asks_for_task || !in.has({"task"})) return read_value(in, "result", start.result.emplace());
    LegacyCreateTaskResult created;
    read_value(in, "result", created);
    start.task = from_legacy<Task>(created.task);
  });
  if (answer.is_task) start.task = decode_result<Task>(operation.method, answer.raw);
  return start;
}

void Tools::check_output(const std::string& name, Definition& definition, const CallToolResult& result) {
  std::call_once(definition.compiled, [&] {
    try {
      definition.validator = compile_validator(*definition.output_schema);
    } catch (const std::exception& error) {
      session_.callbacks().warn(messages::schema_unusable(name, error.what()));
    }
  });
  if (!definition.validator) return;
  const auto problem =
      result.structured_content ? definition.validator(*result.structured_content) : messages::no_structured_content();
  if (!problem) return;
  const Error error = messages::output_mismatch(name, *problem, {.result = result});
  if (session_.settings().output_validation == OutputValidation::warn) return session_.callbacks().warn(error.what());
  forget_();
  throw Error(error);
}

}  // namespace sextet::detail
