#include "headers.hpp"

#include <openssl/evp.h>

#include "generated/constants.hpp"
#include "generated/decisions.hpp"
#include "generated/messages.hpp"

namespace sextet::detail {
namespace {

bool is_printable(char c) { return c >= ' ' && c <= '~'; }
bool fits_header_name(char c) { return is_alphanumeric(c) || is_one_of(c, "!#$%&'*+-.^_`|~"); }
bool fits_header_value(char c) { return c == '\t' || is_printable(c); }

std::string replace_all(std::string_view text, std::string_view part, std::string_view replacement) {
  std::string replaced;
  for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part)) {
    replaced.append(text.substr(0, at)).append(replacement);
    text.remove_prefix(at + part.size());
  }
  replaced += text;
  return replaced;
}

}  // namespace

bool is_header_name(std::string_view name) {
  return !name.empty() && std::all_of(name.begin(), name.end(), fits_header_name);
}

bool is_header_value(std::string_view value) { return std::all_of(value.begin(), value.end(), fits_header_value); }

std::string encode_header_value(std::string_view value) {
  const bool looks_encoded = value.starts_with(constants::encoded_prefix) && value.ends_with(constants::encoded_suffix);
  const bool is_plain = std::all_of(value.begin(), value.end(), is_printable) && trim(value) == value;
  if (is_plain && !looks_encoded) return std::string(value);
  std::string base64((value.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(base64.data()), reinterpret_cast<const unsigned char*>(value.data()),
                  static_cast<int>(value.size()));
  return concat({constants::encoded_prefix, base64, constants::encoded_suffix});
}

bool may_carry_credentials(const Url& url, bool allowed) {
  const CredentialsFacts facts{.encrypted = url.encrypted, .loopback = url.is_loopback(), .allowed = allowed};
  return decide_credentials(facts) == CredentialsAction::send;
}

void add_user_headers(Headers& headers, const Headers& given, const Url& url, bool allow_insecure) {
  for (const auto& [given_name, value] : given) {
    const std::string name = lower_case(given_name);
    if (!is_header_name(name) || !is_header_value(value)) throw messages::bad_header(given_name);
    if (contains(constants::reserved_headers, name) || name.starts_with(constants::param_header_prefix)) {
      throw messages::reserved_header(given_name);
    }
    if (contains(constants::credential_headers, name) && !may_carry_credentials(url, allow_insecure)) {
      throw messages::insecure_credentials(url.display());
    }
    headers[name] = trim(value);
  }
}

std::string redact(std::string_view text, const Headers& sent) {
  std::string rest(text);
  for (const auto& [name, value] : sent) {
    const std::string_view secret = trim(value).substr(trim(value).rfind(' ') + 1);
    // A very short value is no secret, and replacing it would garble the text.
    if (contains(constants::credential_headers, lower_case(name)) &&
        std::ssize(secret) >= constants::min_secret_length) {
      rest = replace_all(rest, secret, constants::redacted);
    }
  }
  return rest;
}

RpcError without_secrets(RpcError error, const Headers& client, const Headers& call) {
  error.message = redact(redact(error.message, client), call);
  if (!error.data) return error;
  const std::string text = redact(redact(error.data->text(), client), call);
  try {
    error.data = Json::parse(text);
  } catch (const JsonError&) {
    // Where a secret was no part of a string, what is left is no JSON, and is kept as text.
    error.data = Json(text);
  }
  return error;
}

HeaderKeys split_credentials(const Headers& headers) {
  HeaderKeys keys;
  for (const auto& [given_name, value] : headers) {
    const std::string name = lower_case(given_name);
    std::string& key = contains(constants::credential_headers, name) ? keys.credentials : keys.others;
    key += Json{{name, value}}.text();
  }
  return keys;
}

}  // namespace sextet::detail
