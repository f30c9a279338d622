#include "link.hpp"

#include "generated/codecs.hpp"
#include "generated/constants.hpp"
#include "generated/messages.hpp"

namespace sextet::detail {

Link::Link(std::uint64_t of_epoch, const Implementation& client_info, const ClientCapabilities& capabilities)
    : modern(true),
      epoch(of_epoch),
      version_(constants::modern_version),
      meta_{.protocol_version = version_, .client_info = client_info, .client_capabilities = capabilities},
      meta_json_(to_json(meta_).as_object()) {}

void Link::set_version(std::string version) {
  const std::scoped_lock lock(mutex_);
  version_ = std::move(version);
}

void Link::set_session_id(std::optional<std::string> session_id) {
  const std::scoped_lock lock(mutex_);
  session_id_ = std::move(session_id);
}

void Link::set_log_level(const LoggingLevel& level) {
  const std::scoped_lock lock(mutex_);
  meta_.log_level = level;
  meta_json_ = to_json(meta_).as_object();
}

bool Link::has_session() const {
  const std::scoped_lock lock(mutex_);
  return session_id_.has_value();
}

void Link::add_headers(Headers& headers) const {
  const std::scoped_lock lock(mutex_);
  if (version_) headers.emplace(constants::version_header, *version_);
  if (session_id_) headers.emplace(constants::session_header, *session_id_);
}

std::string Link::request(std::int64_t id, std::string_view method, const Json& params,
                          const CallOptions& options) const try {
  const std::scoped_lock lock(mutex_);
  const bool has_own_meta = options.on_progress || !options.meta.empty();
  const JsonObject own_meta = has_own_meta ? call_meta(id, options) : JsonObject();
  const JsonObject& meta = has_own_meta ? own_meta : meta_json_;
  const std::string_view members = members_of(params);
  const std::string_view meta_key = members.empty() ? R"("_meta":)" : R"(,"_meta":)";
  std::string text =
      concat({R"({"jsonrpc":"2.0","id":)", std::to_string(id), R"(,"method":")", method, R"(","params":{)", members,
              meta.empty() ? "" : meta_key, meta.empty() ? "" : meta.text(), "}}"});
  if (!is_utf8(text)) throw not_utf8();
  return text;
} catch (const JsonError& error) {
  throw messages::bad_params(method, error.what());
}

JsonObject Link::call_meta(std::int64_t id, const CallOptions& options) const {
  JsonObject own = meta_json_;
  if (options.on_progress) own.append(constants::progress_token_key, id);
  if (options.meta.empty()) return own;
  JsonObject all = own;
  for (const auto& [key, value] : options.meta.members()) {
    if (!own.find(key)) all.append(key, value);
  }
  return all;
}

}  // namespace sextet::detail
