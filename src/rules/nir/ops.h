// NIR's ops, in satura's rule language.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace satura {

// `$0` to `$3` stand for the operands, and `@` for the width of the result.
//
// A pattern may match an op that is less defined than NIR's, such as a shift that does not mask its count.
// A replacement must compute all that NIR's does.
struct NirOp {
  std::string pattern;  // Empty if SPIR-V has nothing that it could match.
  std::string replacement;
  std::string condition;  // On `$0`.
};

std::optional<NirOp> nir_op(std::string_view name, bool on_booleans);
bool nir_op_gives_boolean(std::string_view name);

// The functions that the replacements call.
std::string_view nir_definitions();

// A predicate's name in satura, or none. A `#` in front means that it holds of constants only.
std::optional<std::string_view> nir_predicate(std::string_view name);

}  // namespace satura
