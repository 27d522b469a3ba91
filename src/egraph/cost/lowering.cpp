#include "egraph/cost/lowering.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "egraph/cost/figures.h"

namespace satura {
namespace {

using Steps = std::span<const StepId>;

Steps all_of(const LaneSteps& lanes) { return {lanes.data(), lanes.size()}; }

class Lowering {
 public:
  Lowering(Machine& machine, const Types& types, const Inst& inst, std::span<const Steps> operands)
      : m_(machine), inst_(inst), type_(types[inst.type]), operands_(operands) {}

  LaneSteps run() {
    const Steps a = operands_[0];
    const Steps b = operands_[operands_.size() > 1 ? 1 : 0];
    switch (inst_.op) {
      case Op::swizzle: return each([&](uint32_t i) { return operands_[i][inst_.lanes()[i]]; });
      case Op::construct: return each([&](uint32_t i) { return operands_[i / a.size()][i % a.size()]; });
      case Op::extract: return each([&](uint32_t i) { return a[inst_.imm * type_.lanes + i]; });
      case Op::transpose: return each([&](uint32_t i) { return a[i % rows() * type_.count + i / rows()]; });
      case Op::mat_times_scalar: return each([&](uint32_t i) { return m_.multiply(a[i], b[0]); });
      case Op::outer_product:
        return each([&](uint32_t i) { return m_.multiply(a[i % rows()], b[i / rows()]); });
      case Op::mat_times_vec: return each([&](uint32_t i) { return row_times(a, i, b); });
      case Op::vec_times_mat:
        return each([&](uint32_t i) { return dot(a, b.subspan(i * a.size(), a.size())); });
      case Op::mat_times_mat: {
        const size_t inner = b.size() / type_.count;
        return each(
            [&](uint32_t i) { return row_times(a, i % rows(), b.subspan(i / rows() * inner, inner)); });
      }
      case Op::dot: return {dot(a, b)};
      case Op::length: return {length(a)};
      case Op::distance: {
        LaneSteps difference;
        for (size_t i = 0; i < a.size(); ++i) difference.push_back(m_.subtract(a[i], b[i]));
        return {length(all_of(difference))};
      }
      case Op::normalize: {
        const StepId scale = m_.transcendental(Op::frsqrt, dot(a, a));
        return each([&](uint32_t i) { return m_.multiply(a[i], scale); });
      }
      case Op::cross:
        return each([&](uint32_t i) {
          const auto term = [&](uint32_t j, uint32_t k) {
            return m_.multiply(a[j % a.size()], b[k % a.size()]);
          };
          return m_.subtract(term(i + 1, i + 2), term(i + 2, i + 1));
        });
      case Op::reflect: {
        const StepId scale = m_.scale(dot(a, b), 2);
        return each([&](uint32_t i) { return m_.subtract(a[i], m_.multiply(b[i], scale)); });
      }
      default: break;
    }
    if (!has(inst_.op, kLanewise)) return mixed();
    return each([&](uint32_t i) {
      std::array<StepId, kMaxArity> lanes;
      for (size_t k = 0; k < operands_.size(); ++k) lanes[k] = operands_[k][i % operands_[k].size()];
      return lanewise(lanes);
    });
  }

 private:
  uint32_t rows() const { return type_.lanes / type_.count; }
  uint32_t table_price() const { return info(inst_.op).cost * cost::kPerTableUnit; }

  template <class Lane>
  LaneSteps each(Lane lane) {
    LaneSteps result;
    for (uint32_t i = 0; i < type_.lanes; ++i) result.push_back(lane(i));
    return result;
  }

  StepId dot(Steps a, Steps b) {
    StepId sum = m_.multiply(a.back(), b.back());
    for (size_t i = a.size() - 1; i-- > 0;) sum = m_.add(sum, m_.multiply(a[i], b[i]));
    return sum;
  }

  StepId row_times(Steps matrix, size_t row, Steps vector) {
    LaneSteps lanes;
    for (size_t i = row; i < matrix.size(); i += matrix.size() / vector.size()) lanes.push_back(matrix[i]);
    return dot(all_of(lanes), vector);
  }

  StepId length(Steps a) {
    return a.size() == 1 ? m_.other(Op::fabs, 0, {a[0]}) : m_.transcendental(Op::fsqrt, dot(a, a));
  }

  // Each lane needs all lanes of all operands.
  LaneSteps mixed() {
    StepId all = m_.constant(0);
    size_t widest = type_.lanes;
    for (const Steps operand : operands_) {
      widest = std::max(widest, operand.size());
      for (const StepId lane : operand) all = m_.other(Op::construct, 0, {all, lane});
    }
    const uint32_t price = table_price() * widest / type_.lanes;
    return each(
        [&](uint32_t i) { return m_.other(inst_.op, price, {all}, inst_.type.index * kMaxLanes + i); });
  }

  StepId divide(StepId a, StepId b) { return m_.multiply(a, m_.reciprocal(b)); }

  StepId power(StepId a, StepId b) {
    if (m_.constant_of(b) == 4.0) {
      const StepId square = m_.multiply(a, a);
      return m_.multiply(square, square);
    }
    const StepId logarithm =
        m_.constant_of(a) ? m_.constant(std::numbers::pi) : m_.transcendental(Op::flog2, a);
    return m_.transcendental(Op::fexp2, m_.multiply(logarithm, b));
  }

  StepId mix(StepId a, StepId b, StepId t) {
    if (m_.constant_of(a) == 1.0 && !m_.constant_of(b)) return m_.add(m_.multiply(b, t), m_.subtract(a, t));
    return m_.add(m_.multiply(m_.subtract(b, a), t), a);
  }

  StepId smoothstep(StepId low, StepId high, StepId x) {
    const StepId t = m_.saturate(divide(m_.subtract(x, low), m_.subtract(high, low)));
    return m_.multiply(t, m_.multiply(t, m_.add(m_.scale(t, -2), m_.constant(3))));
  }

  bool is_power_of_two(StepId step) const {
    const double value = m_.constant_of(step).value_or(0);
    return value > 0 && value < 0x1p63 && std::has_single_bit(static_cast<uint64_t>(value));
  }

  StepId lanewise(const std::array<StepId, kMaxArity>& lanes) {
    const auto [a, b, c, d] = lanes;
    uint32_t price = table_price();
    switch (inst_.op) {
      case Op::fadd: return m_.add(a, b);
      case Op::fsub: return m_.subtract(a, b);
      case Op::fmul: return m_.multiply(a, b);
      case Op::fneg: return m_.negate(a);
      case Op::fdiv: return divide(a, b);
      case Op::ffma: return m_.add(m_.multiply(a, b), c);
      case Op::fmix: return mix(a, b, c);
      case Op::fstep:
        return m_.other(Op::fstep, cost::kStep, {m_.other(Op::flt, cost::kPlain, {b, a}, type_.bits)});
      case Op::iadd: return m_.add_integers(a, b);
      case Op::ishl: return m_.shift_left(a, b);
      case Op::fmod:
        return m_.subtract(a, m_.multiply(b, m_.other(Op::ffloor, cost::kPlain, {divide(a, b)})));
      case Op::fsmoothstep: return smoothstep(a, b, c);
      case Op::radians: return m_.scale(a, std::numbers::pi / 180);
      case Op::degrees: return m_.scale(a, 180 / std::numbers::pi);
      case Op::fsqrt:
      case Op::frsqrt:
      case Op::fexp2:
      case Op::flog2: return m_.transcendental(inst_.op, a);
      case Op::fexp: return m_.transcendental(Op::fexp2, m_.scale(a, std::numbers::log2e));
      case Op::flog: return m_.scale(m_.transcendental(Op::flog2, a), std::numbers::ln2);
      case Op::fpow: return power(a, b);
      case Op::fsin:
      case Op::fcos: return m_.transcendental(inst_.op, m_.scale(a, std::numbers::inv_pi / 2));
      case Op::fclamp:
        if (m_.constant_of(b) == 0.0 && m_.constant_of(c) == 1.0) return m_.saturate(a);
        if (m_.constant_of(b) && m_.constant_of(c)) price = cost::kPlain;
        break;
      case Op::imul:
        if (!is_power_of_two(b)) break;
        return m_.shift_left(a, m_.constant(std::ilogb(m_.constant_of(b).value_or(1))));
      case Op::udiv:
      case Op::sdiv:
      case Op::umod:
      case Op::smod:
      case Op::srem:
        if (m_.constant_of(b)) price = cost::kDivisionByConstant;
        break;
      default: break;
    }
    return m_.other(inst_.op, price, lanes, type_.bits);
  }

  Machine& m_;
  const Inst& inst_;
  const TypeInfo& type_;
  std::span<const Steps> operands_;
};

}  // namespace

LaneSteps lower(Machine& machine, const Types& types, const Inst& inst,
                std::span<const std::span<const StepId>> operands) {
  return Lowering(machine, types, inst, operands).run();
}

}  // namespace satura
