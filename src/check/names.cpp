#include "check/names.h"

#include <algorithm>

#include "ir/spirv_names.h"
#include "spirv/grammar.h"
#include "support/printable.h"

namespace satura::check {

std::string enumerant_name(std::string_view kind, uint32_t value) {
  const grammar::Enumerant* enumerant = grammar::find_enum(kind)->find(value);
  return enumerant != nullptr ? std::string(enumerant->name) : std::to_string(value);
}

}  // namespace satura::check
