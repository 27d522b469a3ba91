#include "spirv/read/float_modes.h"

#include <algorithm>

#include "ir/spirv_names.h"
#include "spirv/fast_math.h"

namespace satura {
namespace {

constexpr size_t slot(uint32_t bits) { return std::min(bits, 64U) / 32; }

}  // namespace

FloatModes::FloatModes(const Module& module) : module_(module) {
  by_width_.fill(flag::kFloatFreedoms);
  for (const EntryPoint& entry : module.entry_points) read_modes(entry);
}

void FloatModes::read_modes(const EntryPoint& entry) {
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

Flags FloatModes::freedoms(Type type) const {
  const TypeInfo& info = module_.types[type];
  return info.sort == Sort::floating ? by_width_[slot(info.bits)] : flag::kFloatFreedoms;
}

}  // namespace satura
