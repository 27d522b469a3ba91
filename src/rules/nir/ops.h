// NIR's ops, in satura's rule language.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace satura {

// `$0` to `$3` stand for the operands, `$0:32` for one of that width, and `@` for the width of the result.
//
// A pattern may match an op that is less defined than NIR's, such as a shift that does not mask its count.
// A replacement must compute all that NIR's does.
struct NirOp {
  std::string pattern;  // Empty if SPIR-V has nothing that it could match.
  std::string replacement;
  uint32_t lanes = 0;  // That a reduction reads of each operand, if its name says so.
  bool takes_floats = false, is_lanewise = false;
};

std::optional<NirOp> nir_op(std::string_view name, bool on_booleans);
// SPIR-V spells `extract_u8(a, 1)` with a shift by 8, so it has a pattern only for a given index. Empty for
// other ops.
std::string nir_field_pattern(std::string_view name, std::string_view index);
bool nir_op_gives_boolean(std::string_view name);

// The functions that the replacements call.
std::string_view nir_definitions();

// A predicate's name in satura, or none. A `#` in front means that it holds of constants only.
std::optional<std::string_view> nir_predicate(std::string_view name);

}  // namespace satura
