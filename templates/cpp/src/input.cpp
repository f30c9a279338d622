#include "input.hpp"

#include "errors.hpp"
#include "generated/codecs.hpp"
#include "generated/constants.hpp"
#include "generated/messages.hpp"

namespace sextet::detail {
namespace {

InputKind input_kind(std::string_view method, const Json& params) {
  if (method == server_requests::list_roots) return InputKind::roots;
  if (method == server_requests::create_message) return InputKind::sampling;
  if (method != server_requests::elicit) return InputKind::other;
  const Json mode = value_at(params, {"mode"}).value_or("form");
  if (mode == Json("form")) return InputKind::form;
  return mode == Json("url") ? InputKind::url : InputKind::other;
}

/// The name of the option that answers a kind of request, and whether it is set.
std::pair<std::string_view, bool> option_for(InputKind kind, const ClientOptions& settings) {
  if (kind == InputKind::roots) return {"roots", settings.roots.has_value()};
  if (kind == InputKind::form) return {"elicitation", settings.elicitation != nullptr};
  if (kind == InputKind::url) return {"url_elicitation", settings.url_elicitation != nullptr};
  return {};
}

template <class Params>
ElicitResult elicit(const Handler<Params, ElicitResult>& handler, const Params& params,
                    const std::stop_token& stop) try {
  ElicitResult answer = handler(params, stop);
  if (!is_utf8(to_json(answer).text())) throw not_utf8();
  return answer;
} catch (...) {
  throw HandlerFailure(messages::handler_failed(server_requests::elicit, current_cause()));
}

ElicitResult with_defaults(ElicitResult answer, const FormSchema& form) {
  if (answer.action != ElicitAction::accept) return answer;
  auto& content = answer.content ? *answer.content : answer.content.emplace();
  for (const auto& [name, field] : form.properties) {
    if (const auto value = to_json(field).find("default")) content.try_emplace(name, *value);
  }
  return answer;
}

}  // namespace

Input::Input(std::shared_ptr<const ClientOptions> settings) : settings_(std::move(settings)) {
  if (settings_->roots) set_roots(*settings_->roots);
}

void Input::set_roots(std::vector<Root> roots) {
  if (!settings_->roots) throw messages::roots_not_offered();
  for (const Root& root : roots) {
    if (!root.uri.starts_with(constants::root_scheme)) throw messages::bad_root(root.uri);
  }
  const std::scoped_lock lock(mutex_);
  roots_ = std::move(roots);
}

ClientCapabilities Input::capabilities(bool modern) const {
  ClientCapabilities offered;
  if (settings_->roots) offered.roots = modern ? RootsCapability() : RootsCapability{.list_changed = true};
  if (settings_->elicitation || settings_->url_elicitation) offered.elicitation.emplace();
  if (settings_->elicitation) offered.elicitation->form.emplace();
  if (settings_->url_elicitation) offered.elicitation->url.emplace();
  if (modern) offered.extensions.emplace().try_emplace(std::string(constants::tasks_extension));
  return offered;
}

JsonObject Input::answer(std::string_view method, const Json& params, const std::stop_token& stop) try {
  const InputKind kind = input_kind(method, params);
  const auto [option, is_set] = option_for(kind, *settings_);
  switch (decide_input({.kind = kind, .has_handler = is_set, .sampling_exists = constants::has_sampling})) {
    case InputAction::fail_unknown:
      throw messages::input_unknown(method);
    case InputAction::fail_sampling:
      throw messages::sampling_unsupported();
    case InputAction::fail_no_handler:
      throw messages::input_unavailable(method, option);
    case InputAction::answer:
      break;
  }
  return run(kind, params, stop);
} catch (const JsonError& error) {
  throw messages::malformed(method, error.what());
}

JsonObject Input::run(InputKind kind, const Json& params, const std::stop_token& stop) {
  if (kind == InputKind::form) {
    const auto form = decode<ElicitRequestFormParams>(params);
    return to_json(with_defaults(elicit(settings_->elicitation, form, stop), form.requested_schema)).as_object();
  }
  if (kind == InputKind::url) {
    return to_json(elicit(settings_->url_elicitation, decode<ElicitRequestUrlParams>(params), stop)).as_object();
  }
  const std::scoped_lock lock(mutex_);
  return to_json(ListRootsResult{.roots = roots_}).as_object();
}

}  // namespace sextet::detail
