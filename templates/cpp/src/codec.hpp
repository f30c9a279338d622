// The public `decode` and `encode`, which the generated codecs instantiate for each type.
#pragma once

#include "generated/codecs.hpp"

namespace sextet {

template <class Type>
Type decode(const Json& json) {
  return detail::read_text<Type>(json.text(), "the value");
}

template <class Type>
Json encode(const Type& value) {
  return detail::to_json(value);
}

}  // namespace sextet
