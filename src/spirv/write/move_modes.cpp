#include "spirv/write/move_modes.h"

namespace satura {
namespace {

constexpr uint32_t kFloatControls2 = 6029;
constexpr Flags kAssumptions = flag::kNoNan | flag::kNoInf | flag::kNoSignedZero;

// Past a few members it says yes, since the mode does no harm.
bool holds_floats(const Types& types, Type type) {
  constexpr size_t kMostSteps = 64;
  SmallVector<Type> work = {type};
  for (size_t steps = 0; !work.empty(); ++steps) {
    const TypeInfo& info = types[work.back()];
    work.pop_back();
    if (info.sort == Sort::floating || steps == kMostSteps) return true;
    if (info.kind == TypeKind::array) work.push_back(info.element);
    work.insert(work.end(), info.members.begin(), info.members.end());
  }
  return false;
}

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

Flags with_float_mode(const Types& types, MoveModes modes, Op op, Type result, Flags flags) {
  if (op == Op::carried) return flags;
  const bool is_stated = modes == MoveModes::stated;
  if (is_arithmetic(op)) {
    // A select that was a phi has no freedoms, and must not get those of the default.
    const bool is_stricter =
        types[result].sort == Sort::floating && !flags.has(kAssumptions) && !flags.has(flag::kPrecise);
    return is_stated && is_stricter ? flags | flag::kExplicitMode : flags;
  }
  flags -= flag::kFloatFreedoms | flag::kPrecise | flag::kExplicitMode | flag::kNoWrap;
  return is_stated && holds_floats(types, result) ? flags | flag::kExplicitMode : flags;
}

}  // namespace satura
