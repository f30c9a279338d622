#include "runtime.hpp"

#include "generated/constants.hpp"
#include "paging.hpp"

namespace sextet::detail {

template <class Params, class Page, class Item>
std::vector<Item> Runtime::list_all(const TypedOperation<Params, Page>& list, std::vector<Item> Page::* items,
                                    const CallOptions& options) {
  if (!session.offers(list)) return {};
  return collect(paginate(shared_from_this(), list, items, {}, options));
}

Runtime::Runtime(ClientOptions settings, const WireFactory& create_wire)
    : session(std::move(settings), *this, create_wire),
      cache(session.settings().max_cache_bytes),
      tasks(session),
      index(session,
            [this](const CallOptions& options) { list_all(operations::list_tools, &ListToolsResult::tools, options); }),
      tools(session, index, tasks, [this] { forget(notifications::tools_changed); }),
      subscriptions(
          session,
          [this] { return list_all(operations::list_resources, &ListResourcesResult::resources, no_options()); },
          [this] { forget_all(); }) {}

void Runtime::fetch(const Operation& operation, const Payload& payload, const Call& call, ResultReader read) {
  const auto load = [&] { return converse(session, operation, payload, call, read); };
  const bool is_enabled = operation.cache_option == nullptr || session.settings().*operation.cache_option;
  if (operation.is_cleared_by == nullptr || !is_enabled) {
    load();
    return;
  }
  // A call that must fail does so even if the cache has its result.
  call.interrupts.check();
  if (session.closing().stop_requested()) throw messages::client_closed();
  if (const auto raw = cache.fetch(operation, payload, call.options, load)) {
    visit_result(operation, *raw, session.callbacks(), read);
  }
}

void Runtime::on_notification(std::string_view method, std::string_view params) {
  forget(method);
  if (method == notifications::resources_changed) subscriptions.on_resources_changed();
  if (method == notifications::task_changed || method == notifications::legacy_task_changed) {
    tasks.on_changed(read_text<TaskRequestParams>(params, "params").task_id);
  }
}

void Runtime::on_disconnected(const Error& error) {
  forget_all();
  subscriptions.on_disconnected(error);
}

void Runtime::forget(std::string_view method) {
  if (operations::is_change_notice(method)) {
    cache.clear([method](const Operation& cached) { return cached.is_cleared_by(method); });
  }
  if (method == notifications::tools_changed) index.clear();
}

void Runtime::forget_all() {
  cache.clear([](const Operation&) { return true; });
  index.clear();
}

}  // namespace sextet::detail
