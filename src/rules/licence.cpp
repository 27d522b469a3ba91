#include "rules/licence.h"

#include <cmath>
#include <spirv/unified1/spirv.hpp>

#include "analysis/float_limits.h"
#include "support/bits.h"

namespace satura {
namespace {

// Vulkan holds only the basic ops to a mode such as SignedZeroInfNanPreserve. So `-8 < x && x < 8` is false
// for a NaN there, while `abs(x) < 8` is undefined.
bool ignores_preserve_modes(Op op) {
  return info(op).encoding.set == Encoding::Set::glsl || op == Op::frem || op == Op::fmod ||
         op == Op::bitcast;
}

}  // namespace

Licence::Licence(const Module& module) : module_(module) {
  for (size_t i = 0; i < modes_.size(); ++i) {
    modes_[i] = module.float_mode(16U << i);
    has_float_modes_ |=
        modes_[i].flushes_denormals || modes_[i].preserves_denormals || modes_[i].rounds_to_zero;
  }
  for (const EntryPoint& entry : module.entry_points) {
    for (const Carried& mode : entry.modes) {
      const uint32_t kind = mode.operands[0].word;
      if (kind == spv::ExecutionModeSignedZeroInfNanPreserve || kind == spv::ExecutionModeDenormPreserve)
        preserved_widths_ |= mode.operands[1].word;
    }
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
  const auto is_preserved = [&](Type type) {
    return module_.types[type].sort == Sort::floating && (module_.types[type].bits & preserved_widths_) != 0;
  };
  if (ignores_preserve_modes(op) && (is_preserved(operand) || is_preserved(result))) return false;
  return has_type(operand) && has_type(result);
}

bool Licence::is_in_range(uint64_t word, uint32_t bits, Flags flags) {
  const double limit =
      bits == 16 || flags.has(flag::kRelaxed) ? float_limit::kNewNarrowConstant : float_limit::kNewConstant;
  const double magnitude = std::fabs(decode_float(word, bits));
  return magnitude <= limit && magnitude >= 1 / limit;
}

bool Licence::is_in_range(Op op, const TypeInfo& type, std::span<const uint64_t> lanes,
                          std::span<const uint64_t> operands, Flags flags) {
  const bool is_sum = op == Op::fadd || op == Op::fsub;
  const bool can_grow = is_sum || op == Op::fmul || op == Op::ldexp || op == Op::mat_times_scalar ||
                        op == Op::outer_product || has(op, kApproximate);
  if (type.sort != Sort::floating || !can_grow) return true;
  // A sum may cancel, but a product that becomes zero has underflowed, unless a factor was zero.
  const auto is_zero = [&](uint64_t word) { return (word & low_mask(type.bits - 1U)) == 0; };
  for (size_t lane = 0; lane < lanes.size(); ++lane) {
    bool may_be_zero = is_sum;
    for (size_t i = lane; i < operands.size() && has(op, kLanewise); i += lanes.size())
      may_be_zero |= is_zero(operands[i]);
    if (!(may_be_zero && is_zero(lanes[lane])) && !is_in_range(lanes[lane], type.bits, flags)) return false;
  }
  return true;
}

}  // namespace satura
