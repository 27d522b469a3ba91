#include "egraph/cost/machine.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "egraph/cost/figures.h"

namespace satura {

Machine::Machine(Ledger& ledger, size_t expected_size)
    : ledger_(ledger), facts_(2 * expected_size), interned_(expected_size) {}

inline StepId Machine::append(const Fact& fact, const Step& step) {
  const StepId id = ledger_.add(step);
  facts_.grow_to(id) = fact;
  return id;
}

StepId Machine::intern(Fact fact, Step step) {
  uint64_t hash = hash_mix(static_cast<uint64_t>(fact.op) << 32 | fact.variant, 0);
  hash = hash_mix(hash, std::bit_cast<uint64_t>(fact.constant) >> 20);
  fact.is_uniform = true;
  for (const StepId operand : step.operands) {
    if (!operand) break;
    fact.is_uniform &= facts_[operand].is_uniform;
    hash = hash_mix(hash, operand.index);
    fact.loop_depth = std::max(fact.loop_depth, facts_[operand].loop_depth);
  }
  const StepId known = interned_.find(hash, [&](StepId id) {
    const Fact& other = facts_[id];
    return other.op == fact.op && other.variant == fact.variant && other.constant == fact.constant &&
           ledger_[id].operands == step.operands;
  });
  if (known) return known;
  fact.is_shared = is_shared_;
  step.price *= cost::kLoopWeight[fact.loop_depth];
  if (fact.is_uniform) step.price /= cost::kUniformDiscount;
  const StepId id = append(fact, step);
  interned_.insert(hash, id);
  return id;
}

StepId Machine::input(uint32_t loop_depth, bool is_uniform) {
  return append({Op::param, static_cast<uint8_t>(std::min<size_t>(loop_depth, cost::kLoopWeight.size() - 1)),
                 is_uniform},
                {});
}

StepId Machine::constant(double value) {
  if (std::isnan(value)) return input(0);
  return intern({.op = Op::constant, .constant = value}, {});
}

StepId Machine::wire(StepId source) {
  return append({Op::copy, facts_[source].loop_depth, facts_[source].is_uniform},
                {.operands = {source}, .is_wire = true});
}

std::optional<double> Machine::constant_of(StepId step) const {
  return facts_[step].op == Op::constant ? std::optional(facts_[step].constant) : std::nullopt;
}

StepId Machine::through_wires(StepId step) const {
  while (ledger_[step].is_wire) step = ledger_[step].operands[0];
  return step;
}

// A few small constants are part of any instruction's encoding.
bool Machine::is_literal(StepId step) const {
  const double size = std::fabs(constant_of(step).value_or(0));
  return size != 0 && size != 0.5 && size != 1 && size != 2 && size != 4;
}

int Machine::fitness_to_fuse(StepId step) const {
  const Fact& source = facts_[through_wires(step)];
  if (source.op == Op::fmul) return source.is_shared ? 2 : 3;
  return facts_[step].op == Op::copy ? 1 : 0;
}

StepId Machine::negate(StepId a) {
  if (const auto value = constant_of(a)) return constant(-*value);
  if (facts_[a].op == Op::fneg) return ledger_[a].operands[0];
  return intern({Op::fneg}, {.operands = {a}, .is_wire = true});
}

StepId Machine::add(StepId a, StepId b) {
  const auto x = constant_of(a);
  const auto y = constant_of(b);
  if (x && y) return constant(*x + *y);
  if (x == 0.0 || y == 0.0) return x ? b : a;
  if (std::pair(fitness_to_fuse(a), a) < std::pair(fitness_to_fuse(b), b)) std::swap(a, b);

  Step step{.operands = {a, b}, .price = cost::kPlain, .first_use = Use::fused};
  const StepId product = through_wires(a);
  if (facts_[product].op == Op::fmul && is_literal(b)) {
    const StepId factor = ledger_[product].operands[1];
    if (factor != b && is_literal(factor)) step.operands[2] = other(Op::swizzle, cost::kSecondLiteral, {b});
  }
  return intern({Op::fadd}, step);
}

StepId Machine::multiply(StepId a, StepId b) {
  if (constant_of(a) || (!constant_of(b) && b < a)) std::swap(a, b);
  const auto factor = constant_of(b);
  if (const auto x = constant_of(a)) return constant(*x * factor.value_or(1));
  if (facts_[a].op == Op::fneg) return negate(multiply(negate(a), b));
  if (facts_[b].op == Op::fneg) return negate(multiply(a, negate(b)));

  Step step{.operands = {a, b}, .price = cost::kPlain, .free_for = Step::bit(Use::fused)};
  if (factor) {
    if (*factor == 0) return b;
    if (static_cast<float>(std::fabs(*factor)) == 1) return *factor > 0 ? a : negate(a);
    if (facts_[a].op == Op::fmul) {
      const auto [inner, inner_factor, unused, also_unused] = ledger_[a].operands;
      if (const auto first = constant_of(inner_factor)) return scale(inner, *first * *factor);
    }
    step.first_use = Use::scaled;
    step.free_for |= Step::bit(Use::scaled);
  }
  return intern({Op::fmul}, step);
}

StepId Machine::add_integers(StepId a, StepId b) {
  const auto is_shift = [&](StepId step) { return facts_[through_wires(step)].op == Op::ishl; };
  if (std::pair(is_shift(a), a) < std::pair(is_shift(b), b)) std::swap(a, b);
  const uint16_t price = constant_of(a) || constant_of(b) ? cost::kOffset : cost::kPlain;
  return intern({Op::iadd}, {.operands = {a, b}, .price = price, .first_use = Use::fused});
}

StepId Machine::shift_left(StepId a, StepId b) {
  return intern({Op::ishl}, {.operands = {a, b}, .price = cost::kPlain, .free_for = Step::bit(Use::fused)});
}

StepId Machine::reciprocal(StepId a) {
  if (const auto value = constant_of(a)) return constant(1 / *value);
  if (facts_[a].op == Op::fsqrt) return transcendental(Op::frsqrt, ledger_[a].operands[0]);
  return transcendental(Op::fdiv, a);
}

StepId Machine::saturate(StepId a) {
  const Fact& source = facts_[through_wires(a)];
  const bool is_modifier = source.op != Op::param && source.op != Op::select && !source.is_shared;
  return other(Op::fclamp, is_modifier ? 0 : cost::kPlain, {a});
}

StepId Machine::transcendental(Op op, StepId a) { return other(op, cost::kTranscendental, {a}); }

StepId Machine::other(Op op, uint32_t price, std::array<StepId, 4> operands, uint32_t variant) {
  if (has(op, kCommutative) && operands[1] && operands[1] < operands[0]) std::swap(operands[0], operands[1]);
  const bool folds = op != Op::swizzle && std::ranges::all_of(operands, [&](StepId operand) {
                       return !operand || constant_of(operand);
                     });
  return intern({.op = op, .variant = variant},
                {.operands = operands, .price = static_cast<uint16_t>(folds ? 0 : price)});
}

}  // namespace satura
