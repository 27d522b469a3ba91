#include "refine/arithmetic.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "eval/evaluate.h"
#include "refine/numbers.h"
#include "refine/term_domain.h"
#include "support/bits.h"

namespace satura::refine {

Computed Arithmetic::compute(Op op, Flags flags, const TypeInfo& type, std::span<const Argument> operands) {
  Computed result;
  if (!has(op, kLanewise)) {
    compute_part(op, flags, type, operands, result);
    return result;
  }
  std::array<Argument, kMaxArity> scalars;
  for (uint32_t lane = 0; lane < type.lanes; ++lane) {
    for (size_t i = 0; i < operands.size(); ++i)
      scalars[i] = {&module_.types[operands[i].type->scalar], operands[i].lanes.subspan(lane, 1)};
    compute_part(op, flags, module_.types[type.scalar], std::span(scalars).first(operands.size()), result);
  }
  return result;
}

void Arithmetic::compute_part(Op op, Flags flags, const TypeInfo& type, std::span<const Argument> operands,
                              Computed& result) {
  Terms& terms = graph_.terms;
  std::vector<Term> args;
  Doubts doubts = kNoDoubts;
  for (const Argument& operand : operands) {
    for (const Lane& lane : operand.lanes) {
      args.push_back(lane.term);
      doubts = graph_.doubts.join(doubts, lane.doubts);
    }
  }
  const size_t first = result.lanes.size();
  const auto trap_unless_safe = [&](std::string_view why) {
    const Term test = terms.apply({format("{} {} {}", info(op).name, type.bits, why)}, kBoolean, args);
    result.traps.push_back({{Flaw::trapped, {}, terms.cond_of(test)}});
  };
  if (flags.has(flag::kNoSignedWrap)) trap_unless_safe("wraps with a sign");
  if (flags.has(flag::kNoUnsignedWrap)) trap_unless_safe("wraps without a sign");

  // Drivers give these tests their IEEE meaning whatever the flags say.
  const bool asks_for_nan =
      op == Op::isnan || op == Op::isinf || (has(op, kKeepsNan) && has(op, kCompares) && args[0] == args[1]);
  const bool is_free = !computes_with_floats(op) || (flags.has(flag::kFloatFreedoms) && !asks_for_nan);
  const uint64_t divisor = terms.bits_of(args.back()).value_or(0);
  if (fold(op, flags, type, operands, result.lanes)) {
    for (Lane& lane : std::span(result.lanes).subspan(first)) lane.doubts = doubts;
  } else if (is_free && op == Op::s2f) {
    result.lanes.push_back({terms.make(Kind::from_signed, format_of(type), args), doubts});
  } else if ((op == Op::umod || op == Op::smod) && std::has_single_bit(divisor) &&
             divisor <= low_mask(type.bits - 1)) {
    result.lanes.push_back({terms.make(Kind::bit_and, {args[0], terms.plus(args[1], ~uint64_t{0})}), doubts});
  } else if (is_free) {
    compute_by_formula(graph_, prover_, op, type, operands, result);
  } else {
    if (has(op, kTraps)) trap_unless_safe("is out of range");
    const Flags freedoms = asks_for_nan ? Flags() : flags & flag::kFloatFreedoms;
    for (uint32_t lane = 0; lane < type.lanes; ++lane)
      result.lanes.push_back({exactly(op, freedoms, format_of(type), args, lane), doubts});
  }
}

bool Arithmetic::fold(Op op, Flags flags, const TypeInfo& type, std::span<const Argument> operands,
                      LaneList& result) {
  std::array<Lanes, kMaxArity> words{};
  std::array<Datum, kMaxArity> data;
  bool is_rounded = false;
  for (size_t i = 0; i < operands.size(); ++i) {
    for (size_t lane = 0; lane < operands[i].lanes.size(); ++lane) {
      const Term term = operands[i].lanes[lane].term;
      const std::optional<uint64_t> bits = graph_.terms.bits_of(term);
      if (!bits) return false;
      words[i][lane] = *bits;
      is_rounded |= graph_.terms[term].radius != 0;
    }
    data[i] = {operands[i].type, std::span(words[i]).first(operands[i].lanes.size())};
  }
  const bool may_round = flags.has(flag::kInexact);
  const Evaluation folded = evaluate(module_, op, type, std::span(data).first(operands.size()));
  if (folded.outcome > (may_round ? Outcome::approximate : Outcome::exact)) return false;
  for (const uint64_t bits : std::span(folded.lanes).first(type.lanes)) {
    const double value = type.sort == Sort::floating ? decode_float(bits, type.bits) : NAN;
    // A short result is taken to be exact. A zero may have either sign.
    const bool is_exact =
        !may_round || !std::isfinite(value) || (value != 0 && !is_rounded && is_representable(value, 16));
    result.push_back({graph_.terms.constant(format_of(type), bits,
                                            is_exact ? 0 : rounding_of(value, type.bits) + 0x1p-1000)});
  }
  return true;
}

// Only what IEEE 754 says of signs, of the order of operands, and of 0 and 1.
Term Arithmetic::exactly(Op op, Flags flags, Format format, std::vector<Term> args, uint32_t lane) {
  Terms& terms = graph_.terms;
  const auto again = [&](Op other, std::vector<Term> operands) {
    return exactly(other, flags, format, std::move(operands), 0);
  };
  const auto negation = [&](Term truth) {
    return terms.truth(graph_.conditions.negation(terms.cond_of(truth)));
  };
  const Term a = args[0], b = args.back();
  switch (op) {
    case Op::fsub: return again(Op::fadd, {a, again(Op::fneg, {b})});
    case Op::fneu: return negation(again(Op::feq, args));
    case Op::fequ: return negation(again(Op::fne, args));
    case Op::fltu: return negation(again(Op::fle, {b, a}));
    case Op::fleu: return negation(again(Op::flt, {b, a}));
    case Op::feq:
      if (a == b) return negation(again(Op::isnan, {a}));
      break;
    default: break;
  }
  const bool commutes = op == Op::fadd || op == Op::fmul || op == Op::feq || op == Op::fne || op == Op::ffma;
  const auto rank = [&](Term term) { return std::pair(terms.bits_of(term).has_value(), term); };
  if (commutes && rank(args[1]) < rank(args[0])) std::swap(args[0], args[1]);
  const uint64_t sign = uint64_t{1} << (format.bits - 1);
  const std::string name = satura::format("{} {} {:x}", info(op).name, lane, flags.bits());
  const bool keeps_denormals = format.is_float() && !module_.float_mode(format.bits).flushes_denormals;
  const std::optional<uint64_t> last = terms.bits_of(args.back());
  if (keeps_denormals && op == Op::fneg && last) return terms.constant(format, *last ^ sign);
  const Term whole = terms.apply({name}, format, args);
  if (keeps_denormals && may_skip_(whole)) {
    if (op == Op::fneg && terms[a].kind == Kind::apply && terms.name_of(a).text == name)
      return terms[a].args[0];
    if ((op == Op::fadd && last == sign) || (op == Op::fmul && terms.value_of(args[1]) == 1.0))
      return args[0];
    if (op == Op::fmul && terms.value_of(args[1]) == -1.0) return again(Op::fneg, {args[0]});
  }
  return whole;
}

}  // namespace satura::refine
