#include "spirv/read/module_terms.h"

#include <algorithm>

#include "ir/spirv_names.h"
#include "spirv/fast_math.h"

namespace satura {
namespace {

constexpr size_t slot(uint32_t bits) { return std::min(bits, 64U) / 32; }

}  // namespace

ModuleTerms::ModuleTerms(const Module& module) : module_(module), has_ordered_member_(module.types.size()) {
  by_width_.fill(flag::kFloatFreedoms);
  for (const EntryPoint& entry : module.entry_points) read_float_modes(entry);

  // Members come before their type. Only pointers do not, and an access does not follow them.
  for (const Type type : module.types.keys()) {
    const TypeInfo& info = module.types[type];
    const bool is_ordered =
        any_member_has_decoration(info.annotations, spv::DecorationVolatile) ||
        any_member_has_decoration(info.annotations, spv::DecorationCoherent) ||
        (info.kind == TypeKind::array && has_ordered_member_[info.element] != 0) ||
        std::ranges::any_of(info.members, [&](Type member) { return has_ordered_member_[member] != 0; });
    has_ordered_member_[type] = is_ordered ? 1 : 0;
    has_ordered_memory_ |= is_ordered;
  }
  for (const Global global : module.globals.keys()) has_ordered_memory_ |= is_ordered(global);
}

void ModuleTerms::read_float_modes(const EntryPoint& entry) {
  std::array<Flags, 3> defaults{};
  bool has_defaults = false;
  for (const Carried& mode : entry.modes) {
    const std::vector<Operand>& operands = mode.operands;
    switch (operands[0].word) {
      case spv::ExecutionModeSignedZeroInfNanPreserve:
        by_width_[slot(operands[1].word)] -= flag::kNoNan | flag::kNoInf | flag::kNoSignedZero;
        break;
      case spv::ExecutionModeDenormPreserve:
      case spv::ExecutionModeRoundingModeRTZ: by_width_[slot(operands[1].word)] -= flag::kInexact; break;
      case spv::ExecutionModeDenormFlushToZero: by_width_[slot(operands[1].word)] = {}; break;
      case newer::kExecutionModeFPFastMathDefault: {
        has_defaults = true;
        if (operands[1].kind != Operand::Kind::type || operands[2].kind != Operand::Kind::global) break;
        const GlobalInfo& mask = module_.globals[Global(operands[2].word)];
        const TypeInfo& type = module_.types[Type(operands[1].word)];
        if (mask.kind != GlobalKind::numeric || type.sort != Sort::floating) break;
        defaults[slot(type.bits)] = from_fast_math(static_cast<uint32_t>(mask.lanes[0]));
        break;
      }
      default: break;
    }
  }
  for (size_t i = 0; has_defaults && i < defaults.size(); ++i) by_width_[i] = by_width_[i] & defaults[i];
}

Flags ModuleTerms::float_freedoms(Type type) const {
  const TypeInfo& info = module_.types[type];
  return info.sort == Sort::floating ? by_width_[slot(info.bits)] : flag::kFloatFreedoms;
}

bool ModuleTerms::is_ordered(Global variable) const {
  const GlobalInfo& info = module_.globals[variable];
  if (has_decoration(info.annotations, spv::DecorationVolatile) ||
      has_decoration(info.annotations, spv::DecorationCoherent)) {
    return true;
  }
  if (info.kind != GlobalKind::variable) return false;
  if (has_ordered_member_[module_.types[info.type].element] != 0) return true;

  // These change as the invocation runs, and older modules do not mark them.
  const auto built_in = find_decoration(info.annotations, spv::DecorationBuiltIn);
  if (!built_in) return false;
  switch (built_in->front().word) {
    case spv::BuiltInHelperInvocation: return module_.has_capability(spv::CapabilityDemoteToHelperInvocation);
    case spv::BuiltInRayTmaxKHR: return true;
    default: return false;
  }
}

}  // namespace satura
