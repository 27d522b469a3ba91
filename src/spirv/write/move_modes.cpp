#include "spirv/write/move_modes.h"

namespace satura {
namespace {

constexpr uint32_t kFloatControls2 = 6029;
constexpr Flags kAssumptions = flag::kNoNan | flag::kNoInf | flag::kNoSignedZero;

}  // namespace

MoveModes choose_move_modes(const Module& module) {
  if (!module.has_capability(kFloatControls2)) return MoveModes::implied;
  for (const Function& function : module.functions) {
    for (const Value value : function.body.values()) {
      const Flags flags = function.body[value].flags;
      if (flags.has(flag::kExplicitMode) && !flags.has(kAssumptions)) return MoveModes::stated;
    }
  }
  return MoveModes::implied;
}

Flags with_float_mode(MoveModes modes, Op op, const TypeInfo& result, Flags flags) {
  if (op == Op::carried) return flags;
  const bool is_stated = modes == MoveModes::stated;
  if (is_arithmetic(op)) {
    // A select that was a phi has no freedoms, and must not get those of the default.
    const bool is_stricter =
        result.sort == Sort::floating && !flags.has(kAssumptions) && !flags.has(flag::kPrecise);
    return is_stated && is_stricter ? flags | flag::kExplicitMode : flags;
  }
  const bool moves_floats =
      result.sort == Sort::floating || (result.is_aggregate() && flags.has(flag::kExplicitMode));
  flags -= flag::kFloatFreedoms | flag::kPrecise | flag::kExplicitMode | flag::kNoWrap;
  return is_stated && moves_floats ? flags | flag::kExplicitMode : flags;
}

}  // namespace satura
