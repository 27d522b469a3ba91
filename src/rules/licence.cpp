#include "rules/licence.h"

#include <cmath>
#include <spirv/unified1/spirv.hpp>

#include "support/bits.h"

namespace satura {

Licence::Licence(const Module& module) : module_(module) {
  for (size_t i = 0; i < modes_.size(); ++i) {
    modes_[i] = module.float_mode(16U << i);
    has_float_modes_ |=
        modes_[i].flushes_denormals || modes_[i].preserves_denormals || modes_[i].rounds_to_zero;
  }
}

bool Licence::modes_permit(const Body& body, const Inst& inst, Flags needs) const {
  const auto permit = [&](Type type) {
    const TypeInfo& info = module_.types[type];
    if (info.sort != Sort::floating) return true;
    const FloatMode mode = modes_[info.bits / 32];
    if (mode.flushes_denormals) return false;
    return !needs.has_any(flag::kInexact) || !(mode.preserves_denormals || mode.rounds_to_zero);
  };
  return permit(inst.type) && permit(body[inst.arg(0)].type);
}

bool Licence::has_type(Type type) const {
  const TypeInfo& info = module_.types[type];
  if (info.bits != 64) return module_.allows_arithmetic(type);
  return module_.has_capability(info.sort == Sort::floating ? spv::CapabilityFloat64 : spv::CapabilityInt64);
}

bool Licence::has_op(Op op, Type operand, Type result) const {
  const uint32_t bits = module_.types[operand].bits;
  if ((has(op, kOnly32) && bits != 32) || (has(op, kNo64) && bits == 64)) return false;
  return has_type(operand) && has_type(result);
}

bool Licence::is_in_range(uint64_t word, uint32_t bits, Flags flags) {
  const double limit = bits == 16 || flags.has(flag::kRelaxed) ? 0x1p14 : 0x1p100;
  const double magnitude = std::fabs(decode_float(word, bits));
  return magnitude <= limit && magnitude >= 1 / limit;
}

}  // namespace satura
