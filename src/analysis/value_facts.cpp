#include "analysis/value_facts.h"

#include <array>
#include <cmath>

namespace satura {
namespace {

using Integer = IntegerFacts<Word>;
using Transfer = IntegerTransfer<Word>;

Integer either(const Integer& a, const Integer& b) { return Transfer::either(a, b); }

// A NaN or a number out of range is undefined behaviour, from which nothing is inferred.
Integer truncated(const FloatFacts& source, bool is_signed, uint32_t bits) {
  Integer result = Integer::anything(Word(0, bits));
  const double limit = std::ldexp(1.0, static_cast<int>(bits) - 1);
  if (source.may_be_nan || source.low < (is_signed ? -limit : 0) || source.high >= limit) return result;
  result.signed_low = Word(static_cast<int64_t>(source.low), bits);
  result.signed_high = Word(static_cast<int64_t>(source.high), bits);
  return Transfer::tightened(result);
}

// `of_constant` takes a lane's bits, and `of_whole` a value.
template <class OfConstant, class OfWhole>
auto join_lanes(const Module& module, const Body& body, Value value, LaneMap lanes, uint32_t count,
                OfConstant of_constant, OfWhole of_whole) {
  const Inst& inst = body[value];
  if (inst.op != Op::swizzle && inst.op != Op::constant) return of_whole(value);
  const auto of_lane = [&](uint32_t lane) {
    const bool is_moved = inst.op == Op::swizzle;
    const Value source = is_moved ? inst.arg(lane) : value;
    if (body[source].op != Op::constant) return of_whole(source);
    return of_constant(module.globals[body[source].global()].lanes[is_moved ? inst.lanes()[lane] : lane]);
  };
  auto facts = of_lane(lanes[0]);
  for (uint32_t i = 1; i < count; ++i) facts = either(facts, of_lane(lanes[i]));
  return facts;
}

}  // namespace

Integer ValueFacts::integer(Value value, LaneMap lanes, uint32_t count) {
  work_out(value);
  return integer_lanes(value, lanes, count);
}

FloatFacts ValueFacts::floating(Value value, LaneMap lanes, uint32_t count) {
  work_out(value);
  return float_lanes(value, lanes, count);
}

void ValueFacts::assume(Value value, const Integer& facts) {
  integers_.push_back(facts);
  slots_.grow_to(value) = static_cast<uint32_t>(integers_.size());
}

void ValueFacts::assume(Value value, const FloatFacts& facts) {
  floats_.push_back(facts);
  slots_.grow_to(value) = static_cast<uint32_t>(floats_.size());
}

Integer ValueFacts::integer_lanes(Value value, LaneMap lanes, uint32_t count) const {
  const uint32_t bits = module_.types[body_[value].type].bits;
  return join_lanes(
      module_, body_, value, lanes, count, [&](uint64_t word) { return Integer::exactly(Word(word, bits)); },
      [&](Value source) { return whole_integer(source); });
}

FloatFacts ValueFacts::float_lanes(Value value, LaneMap lanes, uint32_t count) const {
  const uint32_t bits = module_.types[body_[value].type].bits;
  const auto of_constant = [&](uint64_t word) {
    const double number = decode_float(word, bits);
    const FloatFacts facts = FloatFacts::exactly(number);
    return FloatFormat{bits}.is_denormal(number) ? either(facts, FloatFacts::exactly(0)) : facts;
  };
  return join_lanes(module_, body_, value, lanes, count, of_constant,
                    [&](Value source) { return whole_float(source); });
}

// The operands whose facts the instruction's are derived from.
std::span<const Value> ValueFacts::sources(const Inst& inst) const {
  if (inst.op == Op::select) return inst.args().subspan(1);
  const bool reads_all = inst.op == Op::swizzle || has(inst.op, kConverts) || Transfer::covers(inst.op) ||
                         reads_float_facts(inst.op);
  return reads_all ? inst.args() : std::span<const Value>();
}

void ValueFacts::work_out(Value value) {
  if (is_known(value)) return;
  for (work_.push_back(value); !work_.empty();) {
    const size_t depth = work_.size();
    const Value next = work_.back();
    const Inst& inst = body_[next];
    for (const Value source : sources(inst)) {
      if (!is_known(source)) work_.push_back(source);
    }
    if (work_.size() > depth) continue;
    work_.pop_back();
    if (is_known(next)) continue;
    if (module_.types[inst.type].sort == Sort::floating) {
      assume(next, inst.op == Op::swizzle || inst.op == Op::constant
                       ? float_lanes(next, LaneMap::identity(kMaxLanes), module_.types[inst.type].lanes)
                       : derive_float(inst));
    } else {
      assume(next, inst.op == Op::swizzle || inst.op == Op::constant
                       ? integer_lanes(next, LaneMap::identity(kMaxLanes), module_.types[inst.type].lanes)
                       : derive_integer(inst));
    }
  }
}

Integer ValueFacts::derive_integer(const Inst& inst) const {
  const uint32_t bits = module_.types[inst.type].bits;
  if (inst.op == Op::select) return either(whole_integer(inst.arg(1)), whole_integer(inst.arg(2)));
  if (inst.op == Op::f2u || inst.op == Op::f2s)
    return truncated(whole_float(inst.arg(0)), inst.op == Op::f2s, bits);
  if (!Transfer::covers(inst.op)) return Integer::anything(Word(0, bits));
  const std::array operands{whole_integer(inst.arg(0)), whole_integer(inst.arg(inst.arg_count / 2)),
                            whole_integer(inst.args().back())};
  return Transfer::apply(inst.op, bits, std::span(operands).first(inst.arg_count));
}

FloatFacts ValueFacts::derive_float(const Inst& inst) const {
  const uint32_t bits = module_.types[inst.type].bits;
  if (inst.op == Op::select) return either(whole_float(inst.arg(1)), whole_float(inst.arg(2)));
  if (inst.op == Op::u2f) {
    const Integer& source = whole_integer(inst.arg(0));
    return FloatFacts::integers_between(static_cast<double>(source.low.value()),
                                        static_cast<double>(source.high.value()), bits);
  }
  if (inst.op == Op::s2f) {
    const Integer& source = whole_integer(inst.arg(0));
    return FloatFacts::integers_between(static_cast<double>(source.signed_low.signed_value()),
                                        static_cast<double>(source.signed_high.signed_value()), bits);
  }
  std::array<FloatFacts, kMaxArity> operands;
  size_t count = 0;
  for (const Value source : sources(inst)) operands[count++] = whole_float(source);
  return float_transfer(inst.op, bits, std::span(operands).first(count),
                        count > 1 && inst.arg(0) == inst.arg(1));
}

}  // namespace satura
