#include "analysis/value_facts.h"

#include <array>
#include <cmath>
#include <utility>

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

// A relaxed integer is cut to 16 bits or more, and extended again by its sign.
Integer at_any_precision(const Integer& facts, bool is_signed) {
  constexpr int64_t kLimit = 1 << 15;
  const bool fits =
      is_signed ? facts.signed_low.signed_value() >= -kLimit && facts.signed_high.signed_value() < kLimit
                : facts.high.value() < 2 * kLimit;
  if (fits) return facts;
  Integer cut = Integer::anything(facts.low);
  if (!is_signed) cut.high = facts.high;
  return Transfer::tightened(cut);
}

// An operand or the result, as the instruction has it.
Integer as_seen_by(const Inst& inst, const Integer& facts) {
  if (!inst.flags.has(flag::kRelaxed) || facts.low.bits() != 32) return facts;
  return at_any_precision(facts, inst.op == Op::s2f || inst.flags.has(flag::kSigned));
}

FloatFacts as_seen_by(const Inst& inst, const FloatFacts& facts) {
  return inst.flags.has(flag::kRelaxed) ? at_any_precision(facts) : facts;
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
  return as_seen_by(inst, facts);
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

const FloatFacts& ValueFacts::floating(Value value) {
  work_out(value);
  return whole_float(value);
}

void ValueFacts::assume(Value value, const Integer& facts) {
  integers_.push_back(facts);
  slots_.grow_to(value) = static_cast<uint32_t>(integers_.size());
}

void ValueFacts::assume(Value value, const FloatFacts& facts) {
  floats_.push_back(facts);
  slots_.grow_to(value) = static_cast<uint32_t>(floats_.size());
}

bool ValueFacts::learn_from(Value value, Value equal) {
  work_out(equal);
  return narrow(value, Integer(whole_integer(equal)));
}

bool ValueFacts::derive_again(Value value) {
  const Inst& inst = body_[value];
  work_out(value);
  return narrow(value, inst.op == Op::swizzle
                           ? integer_lanes(value, LaneMap::identity(kMaxLanes), inst.arg_count)
                           : as_seen_by(inst, derive_integer(inst)));
}

bool ValueFacts::narrow(Value value, const Integer& facts) {
  work_out(value);
  Integer& known = integers_[slots_[value] - 1];
  const Integer old = std::exchange(known, Transfer::both(known, facts));
  const bool is_news = !(known == old);
  has_learnt_ |= is_news;
  return is_news;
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
                       : as_seen_by(inst, derive_float(inst)));
    } else {
      assume(next, inst.op == Op::swizzle || inst.op == Op::constant
                       ? integer_lanes(next, LaneMap::identity(kMaxLanes), module_.types[inst.type].lanes)
                       : as_seen_by(inst, derive_integer(inst)));
    }
  }
}

Integer ValueFacts::derive_integer(const Inst& inst) const {
  const uint32_t bits = module_.types[inst.type].bits;
  if (inst.op == Op::select) return either(whole_integer(inst.arg(1)), whole_integer(inst.arg(2)));
  if (inst.op == Op::f2u || inst.op == Op::f2s)
    return truncated(as_seen_by(inst, whole_float(inst.arg(0))), inst.op == Op::f2s, bits);
  if (!Transfer::covers(inst.op)) return Integer::anything(Word(0, bits));
  const auto operand = [&](size_t i) { return as_seen_by(inst, whole_integer(inst.arg(i))); };
  const std::array operands{operand(0), operand(inst.arg_count / 2), operand(inst.arg_count - 1)};
  return Transfer::apply(inst.op, bits, std::span(operands).first(inst.arg_count));
}

FloatFacts ValueFacts::derive_float(const Inst& inst) const {
  const uint32_t bits = module_.types[inst.type].bits;
  if (inst.op == Op::select) return either(whole_float(inst.arg(1)), whole_float(inst.arg(2)));
  if (inst.op == Op::u2f) {
    const Integer source = as_seen_by(inst, whole_integer(inst.arg(0)));
    return FloatFacts::integers_between(static_cast<double>(source.low.value()),
                                        static_cast<double>(source.high.value()), bits);
  }
  if (inst.op == Op::s2f) {
    const Integer source = as_seen_by(inst, whole_integer(inst.arg(0)));
    return FloatFacts::integers_between(static_cast<double>(source.signed_low.signed_value()),
                                        static_cast<double>(source.signed_high.signed_value()), bits);
  }
  std::array<FloatFacts, kMaxArity> operands;
  size_t count = 0;
  for (const Value source : sources(inst)) operands[count++] = as_seen_by(inst, whole_float(source));
  return float_transfer(inst.op, bits, std::span(operands).first(count),
                        count > 1 && inst.arg(0) == inst.arg(1));
}

}  // namespace satura
