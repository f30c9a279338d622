// The whole public API.
#pragma once

#include "sextet/client.hpp"
#include "sextet/error.hpp"
#include "sextet/generated/rpc_code.hpp"
#include "sextet/uri_template.hpp"
