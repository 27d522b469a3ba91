#include "eval/evaluate.h"

#include <algorithm>
#include <spirv/unified1/spirv.hpp>

#include "eval/meaning.h"
#include "eval/numbers.h"

namespace satura {
namespace {

bool asks_for_nearest_even(const Module& module, uint32_t bits) {
  const std::vector nearest{Operand::literal(spv::ExecutionModeRoundingModeRTE), Operand::literal(bits)};
  return std::ranges::any_of(module.entry_points, [&](const EntryPoint& entry) {
    return std::ranges::find(entry.modes, nearest, &Carried::operands) != entry.modes.end();
  });
}

// The domain of plain bits.
class Concrete {
 public:
  using Int = Word;
  using Float = Real;
  using Bool = bool;

  Concrete(const Module& module, const TypeInfo& type, std::span<const Datum> operands, Evaluation& result)
      : module_(module), type_(type), operands_(operands), result_(result) {}

  const TypeInfo& operand_type(uint32_t operand) const { return *operands_[operand].type; }
  const TypeInfo& result_type() const { return type_; }

  bool boolean(uint32_t operand, uint32_t lane) const { return operands_[operand].lanes[lane] != 0; }
  Word integer(uint32_t operand, uint32_t lane) const {
    return {operands_[operand].lanes[lane], operand_type(operand).bits};
  }
  Real floating(uint32_t operand, uint32_t lane) { return from_bits(integer(operand, lane)); }

  Real convert(Real x, uint32_t bits) { return Real::rounded(x.value(), format_of(bits)); }
  Real from_unsigned(Word a, uint32_t bits) { return Real::from_unsigned(a.value(), format_of(bits)); }
  Real from_bits(Word a) {
    const FloatFormat format = format_of(a.bits());
    // A device that must flush results may or may not flush operands.
    approximate_if(format.mode.flushes_denormals && format.is_denormal(decode_float(a.value(), a.bits())));
    return Real::from_bits(a.value(), format);
  }

  void set(uint32_t lane, bool value) { set(lane, Word(value ? 1 : 0, 1)); }
  void set(uint32_t lane, Real value) { set(lane, to_bits(value)); }
  void set(uint32_t lane, Word value) {
    if ((result_.undefined_lanes >> lane & 1) == 0) result_.lanes[lane] = value.value();
  }

  void approximate_if(bool condition) { worsen_if(condition, Outcome::approximate); }
  void trap_if(bool condition) { worsen_if(condition, Outcome::trap); }
  void undefined_if(uint32_t lane, bool condition) {
    worsen_if(condition, Outcome::undefined);
    if (condition) result_.undefined_lanes |= 1 << lane;
  }

 private:
  void worsen_if(bool condition, Outcome outcome) {
    if (condition) result_.outcome = std::max(result_.outcome, outcome);
  }

  FloatFormat format_of(uint32_t bits) {
    if (format_.bits == bits) return format_;
    format_ = {bits, module_.float_mode(bits)};
    const FloatMode mode = format_.mode;
    trap_if((mode.flushes_denormals && mode.preserves_denormals) ||
            (mode.rounds_to_zero && asks_for_nearest_even(module_, bits)));
    return format_;
  }

  const Module& module_;
  const TypeInfo& type_;
  std::span<const Datum> operands_;
  Evaluation& result_;
  FloatFormat format_{.bits = 0};  // The last one asked for.
};

}  // namespace

Evaluation evaluate(const Module& module, Op op, const TypeInfo& result, std::span<const Datum> operands) {
  Evaluation evaluation{.outcome = has(op, kApproximate) ? Outcome::approximate : Outcome::exact};
  Concrete domain(module, result, operands, evaluation);
  Meaning(domain, op).define();
  return evaluation;
}

}  // namespace satura
