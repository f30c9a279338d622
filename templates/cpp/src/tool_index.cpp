#include "tool_index.hpp"

#include "generated/constants.hpp"
#include "generated/operations.hpp"
#include "headers.hpp"

namespace sextet::detail {
namespace {

std::shared_ptr<Definition> define(const Tool& tool, ParamHeaders headers) {
  auto definition = std::make_shared<Definition>();
  const auto& hints = tool.annotations;
  definition->repeatable = hints && (hints->read_only_hint == true || hints->idempotent_hint == true);
  if (tool.execution && tool.execution->task_support) {
    definition->task_need = classify_task_need(to_string(*tool.execution->task_support));
  }
  definition->headers = std::move(headers);
  definition->output_schema = tool.output_schema;
  return definition;
}

}  // namespace

std::shared_ptr<Definition> ToolIndex::find(const std::string& name, const Call& call) {
  std::unique_lock lock(mutex_);
  const auto scope = scope_of(call.options);
  if (const auto known = scope->definitions.find(name); known != scope->definitions.end()) return known->second;
  if (scope->loaded.stop_requested()) return nullptr;
  lock.unlock();
  call.interrupts.check();
  if (!session_.offers(operations::list_tools)) return nullptr;

  lock.lock();
  if (!scope->patience) {
    session_.workers().start([this, scope, headers = call.options.headers] {
      load(headers);
      scope->loaded.request_stop();
    });
    scope->patience = after(session_.settings().background_wait);
  }
  const TimePoint patience = *scope->patience;
  lock.unlock();
  session_.pause(patience, call.interrupts, scope->loaded.get_token());

  lock.lock();
  const auto known = scope->definitions.find(name);
  return known == scope->definitions.end() ? nullptr : known->second;
}

ListToolsResult ToolIndex::learn(const Call& call, const std::function<ListToolsResult()>& fetch_page) {
  // A page that a change notice overtakes goes to a scope that is no longer used.
  std::unique_lock lock(mutex_);
  const auto scope = scope_of(call.options);
  lock.unlock();
  ListToolsResult page = fetch_page();
  const bool mirrors_headers = session_.wire().is_http() && session_.is_modern();
  std::erase_if(page.tools, [&](const Tool& tool) {
    auto headers = mirrors_headers ? find_param_headers(tool.input_schema) : ParamHeaders();
    if (const auto* problem = std::get_if<std::string>(&headers)) {
      session_.callbacks().warn(messages::tool_left_out(tool.name, *problem));
      return true;
    }
    const std::scoped_lock writing(mutex_);
    scope->definitions[tool.name] = define(tool, std::get<ParamHeaders>(std::move(headers)));
    return false;
  });
  return page;
}

void ToolIndex::clear() {
  const std::scoped_lock lock(mutex_);
  scopes_.clear();
}

const std::shared_ptr<ToolIndex::Scope>& ToolIndex::scope_of(const CallOptions& options) {
  std::string credentials = split_credentials(options.headers).credentials;
  for (const auto& scope : scopes_) {
    if (scope->credentials == credentials) return scope;
  }
  if (std::ssize(scopes_) >= constants::max_tool_scopes) scopes_.pop_front();
  scopes_.push_back(std::make_shared<Scope>());
  scopes_.back()->credentials = std::move(credentials);
  return scopes_.back();
}

void ToolIndex::load(const Headers& headers) try { list_all_({.headers = headers}); } catch (...) {
  const Error error = current_failure().error;
  // The call itself reports these.
  if (error.kind() == ErrorKind::closed || error.kind() == ErrorKind::config) return;
  session_.callbacks().warn(messages::tools_not_loaded(error.what()));
}

}  // namespace sextet::detail
