#pragma once

#include <string>
#include <string_view>

#include "sextet/error.hpp"
#include "sextet/generated/types/messages.hpp"
#include "url.hpp"

namespace sextet::detail {

bool is_header_name(std::string_view name);
bool is_header_value(std::string_view value);

/// A value from the body as a header: itself if that is safe, or else in base64.
std::string encode_header_value(std::string_view value);

bool may_carry_credentials(const Url& url, bool allowed);

/// Checks a user's headers, and sets them with their names in lower case.
void add_user_headers(Headers& headers, const Headers& given, const Url& url, bool allow_insecure);

/// Takes the secrets of a request out of text that a server wrote. A secret is a credential header's last word.
std::string redact(std::string_view text, const Headers& sent);

/// Servers quote the credential that they refuse, which is among the client's headers or the call's.
RpcError without_secrets(RpcError error, const Headers& client, const Headers& call);

/// A call's own headers as two keys.
struct HeaderKeys {
  /// Those that say who is calling.
  std::string credentials;
  std::string others;
};

HeaderKeys split_credentials(const Headers& headers);

}  // namespace sextet::detail
