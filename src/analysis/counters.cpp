#include "analysis/counters.h"

#include <algorithm>
#include <bit>

#include "analysis/pointers.h"
#include "support/bits.h"

namespace satura {
namespace {

using Facts = IntegerFacts<Word>;

// The greatest signed value with which the param gets past a branch. None if the branch does not say.
std::optional<int64_t> greatest_to_pass(const Module& module, const Body& body, Value branch, Value param) {
  const If choice(body, branch);
  const Inst& test = body[choice.condition];
  if ((test.op != Op::slt && test.op != Op::sle) || test.flags.has(flag::kRelaxed)) return std::nullopt;
  // `i < n` must hold, or else `n <= i` must not.
  const bool must_hold = test.arg(0) == param;
  if (!must_hold && test.arg(1) != param) return std::nullopt;
  const Region& other = choice.arms[must_hold ? 1 : 0];
  for (const Value value : HandleRange(other.marker, other.terminator.next())) {
    if (body[value].op == Op::exit && body[value].link() == branch) return std::nullopt;
  }
  const uint32_t bits = module.types[body[param].type].bits;
  const int64_t bound = sign_extend(
      constant_index(module, body[test.arg(must_hold ? 1 : 0)]).value_or(low_mask(bits - 1)), bits);
  const bool is_strict = (test.op == Op::slt) == must_hold;
  return is_strict && bound != INT64_MIN ? bound - 1 : bound;
}

// Every way to the loop's `repeat` leads through the branches that stand in its own region.
std::optional<int64_t> greatest_to_repeat(const Module& module, const Body& body, const Loop& loop,
                                          Value param) {
  for (Value at = loop.opener.next(); at < loop.repeat; at = at.next()) {
    if (!has(body[at].op, kOpens)) continue;
    if (const auto greatest =
            body[at].op == Op::if_ ? greatest_to_pass(module, body, at, param) : std::nullopt)
      return greatest;
    at = body.end_of(at);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Facts> counter_facts(const Module& module, const Body& body, const Loop& loop, Value param,
                                   const Facts& first) {
  const Inst& next = body[arg_for(body, loop.repeat, param)];
  if (next.op != Op::iadd || next.arg(0) != param || (next.flags | body[param].flags).has(flag::kRelaxed))
    return std::nullopt;
  const uint32_t bits = first.low.bits();
  const int64_t step = sign_extend(constant_index(module, body[next.arg(1)]).value_or(0), bits);
  if (step == 0) return std::nullopt;

  Facts facts = Facts::anything(first.low);
  const Word untouched(low_mask(std::countr_zero(static_cast<uint64_t>(step))), bits);
  facts.zeros = first.zeros & untouched;
  facts.ones = first.ones & untouched;
  const std::optional<int64_t> greatest =
      step > 0 ? greatest_to_repeat(module, body, loop, param) : std::nullopt;
  if (greatest && *greatest <= facts.signed_high.signed_value() - step) {
    facts.signed_low = first.signed_low;
    facts.signed_high = Word(std::max(first.signed_high.signed_value(), *greatest + step), bits);
  }
  return IntegerTransfer<Word>::tightened(facts);
}

}  // namespace satura
