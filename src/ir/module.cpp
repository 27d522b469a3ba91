#include "ir/module.h"

#include <algorithm>
#include <spirv/unified1/spirv.hpp>

namespace satura {

Form Forms::intern(const FormInfo& info) {
  uint64_t hash = hash_mix(uint64_t{info.inst.opcode} << 32, info.result.index);
  for (const Operand& operand : info.inst.operands) hash = hash_mix(hash, operand.word);
  if (const Form known = interned_.find(hash, [&](Form form) { return (*this)[form] == info; })) return known;
  const Form form = forms_.add(FormInfo(info));
  interned_.insert(hash, form);
  return form;
}

bool Module::has_capability(uint32_t capability) const {
  return std::ranges::find(capabilities, capability) != capabilities.end();
}

bool Module::allows_arithmetic(Type type) const {
  const TypeInfo& info = types[type];
  if (info.bits == 8) return has_capability(spv::CapabilityInt8);
  if (info.bits != 16) return true;
  return has_capability(info.sort == Sort::floating ? spv::CapabilityFloat16 : spv::CapabilityInt16);
}

FloatMode Module::float_mode(uint32_t bits) const {
  FloatMode result;
  for (const EntryPoint& entry : entry_points) {
    for (const Carried& mode : entry.modes) {
      if (mode.operands.size() != 2 || mode.operands[1] != Operand::literal(bits)) continue;
      result.flushes_denormals |= mode.operands[0].word == spv::ExecutionModeDenormFlushToZero;
      result.preserves_denormals |= mode.operands[0].word == spv::ExecutionModeDenormPreserve;
      result.rounds_to_zero |= mode.operands[0].word == spv::ExecutionModeRoundingModeRTZ;
    }
  }
  return result;
}

Global Module::zero(Type type) {
  static constexpr Lanes kZeros{};
  const TypeInfo& info = types[type];
  return info.sort == Sort::none ? globals.null(type)
                                 : globals.numeric(type, std::span(kZeros).first(info.lanes));
}

Global Module::retype(Global constant, Type type) {
  const GlobalInfo& info = globals[constant];
  return info.kind != GlobalKind::numeric || info.type == type ? constant : globals.numeric(type, info.lanes);
}

}  // namespace satura
