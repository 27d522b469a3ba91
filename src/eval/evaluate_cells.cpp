#include "eval/evaluate_cells.h"

#include <algorithm>
#include <utility>

#include "eval/bounded.h"
#include "eval/meaning.h"

namespace satura {
namespace {

using bounded::open_if;

// Whether a lane breaks the promise of NoSignedWrap or NoUnsignedWrap.
bool wraps(Op op, bool is_signed, Word a, Word b) {
  const auto negative = [](Word word) { return word.signed_value() < 0; };
  switch (op) {
    case Op::iadd: return is_signed ? negative((a ^ (a + b)) & (b ^ (a + b))) : ult(a + b, a);
    case Op::isub: return is_signed ? negative((a ^ b) & (a ^ (a - b))) : ult(a, b);
    case Op::ineg: return wraps(Op::isub, is_signed, a.of(0), a);
    case Op::ishl: return !((is_signed ? sshr(a << b, b) : ushr(a << b, b)) == a);
    case Op::imul:
      if (a.value() == 0) return false;
      if (is_signed && a.signed_value() == -1) return wraps(Op::ineg, true, b, b);
      return !((is_signed ? sdiv(a * b, a) : udiv(a * b, a)) == b);
    default: return false;
  }
}

class CellDomain {
 public:
  using Int = bounded::Int;
  using Float = bounded::Float;
  using Bool = bounded::Bool;

  CellDomain(const ModesByWidth& modes, Op op, Flags flags, std::span<const CellOperand> operands,
             const TypeInfo& type, std::span<Cell> result)
      : modes_(modes), op_(op), flags_(flags), operands_(operands), type_(type), result_(result) {
    slack_ = {flags.has_any(flag::kInexact), flags.has(flag::kNoSignedZero) || op == Op::fsign};
    for (const CellOperand& operand : operands) {
      for (const Cell& cell : operand.cells) slack_.ignores_zero_signs |= cell.is_loose || cell.error > 0;
    }
  }

  Hazard hazard() const { return hazard_; }
  const TypeInfo& operand_type(uint32_t operand) const { return *operands_[operand].type; }
  const TypeInfo& result_type() const { return type_; }

  Bool boolean(uint32_t operand, uint32_t lane) {
    const Cell& cell = read(operand, lane);
    return {cell.bits != 0, cell.certainty};
  }
  Int integer(uint32_t operand, uint32_t lane) { return Int(read(operand, lane)); }
  Float floating(uint32_t operand, uint32_t lane) {
    const Cell& cell = read(operand, lane);
    Float x = from_bits({Word(cell.bits, cell.width), cell.certainty});
    x.error = cell.error;
    x.certainty = std::max(x.certainty, open_if(breaks_promise(x.real)));
    return x;
  }

  Float convert(const Float& x, uint32_t bits) const {
    return x.converted(Real::rounded(x.real.value(), format_of(bits)));
  }
  Float from_unsigned(const Int& a, uint32_t bits) const {
    const Float wide{Real::from_unsigned(a.word().value(), {.bits = 64}), slack_, a.certainty()};
    return wide.converted(Real::from_unsigned(a.word().value(), format_of(bits)));
  }
  Float from_bits(const Int& a) const {
    const FloatFormat format = format_of(a.bits());
    const bool may_flush =
        format.mode.flushes_denormals && format.is_denormal(decode_float(a.cell.bits, a.bits()));
    return {Real::from_bits(a.cell.bits, format), slack_, std::max(a.certainty(), open_if(may_flush))};
  }

  void set(uint32_t lane, Bool p) { finish(lane, {.bits = p.value ? 1U : 0U, .certainty = p.certainty}); }
  void set(uint32_t lane, const Int& a) {
    const bool is_moved_float = a.cell.sort == Sort::floating && type_.sort == Sort::floating;
    finish(lane, is_moved_float ? a.cell : Int(a.word(), a.certainty()).cell);
  }
  void set(uint32_t lane, const Float& x) {
    finish(lane, {.bits = to_bits(x.real).value(),
                  .error = x.error,
                  .certainty = std::max(x.certainty, open_if(breaks_promise(x.real))),
                  .is_loose = is_nan(x.real) || (x.size() == 0 && slack_.ignores_zero_signs)});
  }

  // These two are about the lane that is set next.
  void approximate_if(Bool p) {
    // Devices differ only in which zero is the sign of a zero.
    if (op_ != Op::fsign) pending_ = std::max({pending_, p.certainty, open_if(p.value)});
  }
  void undefined_if(uint32_t /*lane*/, Bool p) {
    // Drivers follow the formula for reversed edges too, and shaders rely on it.
    if (op_ == Op::fsmoothstep) return;
    pending_ = std::max(pending_, p.value ? Certainty::undefined : p.certainty);
  }
  void trap_if(Bool p) {
    if (p.is_surely(false)) return;
    hazard_ = std::max(hazard_,
                       p.value || p.certainty == Certainty::undefined ? Hazard::certain : Hazard::possible);
  }

 private:
  // Poison spreads from whatever an op reads, unless the op picks among its operands.
  const Cell& read(uint32_t operand, uint32_t lane) {
    const Cell& cell = operands_[operand].cells[lane];
    const bool picks = op_ == Op::select || op_ == Op::extract_lane || op_ == Op::insert_lane;
    if (!picks && cell.certainty == Certainty::undefined) pending_ = Certainty::undefined;
    return cell;
  }

  FloatFormat format_of(uint32_t bits) const { return {bits, modes_[bits]}; }

  bool breaks_promise(Real x) const {
    if (op_ == Op::fsign && is_nan(x)) return true;
    if (has(op_, kKeepsNan)) return false;
    return (flags_.has(flag::kNoNan) && is_nan(x)) || (flags_.has(flag::kNoInf) && is_infinite(x));
  }

  bool breaks_wrap_promise(uint32_t lane) const {
    if (!flags_.has_any(flag::kNoWrap) || !has(op_, kLanewise)) return false;
    const Word a(operands_.front().cells[lane].bits, type_.bits),
        b(operands_.back().cells[lane].bits, type_.bits);
    return (flags_.has(flag::kNoSignedWrap) && wraps(op_, true, a, b)) ||
           (flags_.has(flag::kNoUnsignedWrap) && wraps(op_, false, a, b));
  }

  void finish(uint32_t lane, Cell cell) {
    if (breaks_wrap_promise(lane)) pending_ = Certainty::undefined;
    cell.certainty = std::max(cell.certainty, std::exchange(pending_, Certainty::known));
    cell.sort = type_.sort;
    cell.width = type_.bits;
    result_[lane] = cell;
  }

  const ModesByWidth& modes_;
  Op op_;
  Flags flags_;
  std::span<const CellOperand> operands_;
  const TypeInfo& type_;
  std::span<Cell> result_;
  bounded::Slack slack_;
  Certainty pending_ = Certainty::known;
  Hazard hazard_ = Hazard::none;
};

}  // namespace

Hazard evaluate_cells(const ModesByWidth& modes, Op op, Flags flags, std::span<const CellOperand> operands,
                      const TypeInfo& type, std::span<Cell> result) {
  CellDomain domain(modes, op, flags, operands, type, result);
  Meaning(domain, op).define();
  return domain.hazard();
}

}  // namespace satura
