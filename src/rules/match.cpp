#include "rules/match.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "eval/evaluate.h"
#include "rules/licence.h"
#include "support/bits.h"
#include "support/small_vector.h"

namespace satura {
namespace {

int fraction_bits(uint32_t bits) { return bits == 16 ? 10 : (bits == 32 ? 23 : 52); }

// From the leading one of a normal float to its last.
int significant_bits(uint64_t word, uint32_t bits) {
  const int fraction = fraction_bits(bits);
  return fraction + 1 - std::countr_zero(word | uint64_t{1} << fraction);
}

// Adding a large constant and taking it away again is a way to round, so only small ones may meet.
bool is_benign_sum(double a, double b, uint32_t bits) {
  const double limit = std::ldexp(1.0, fraction_bits(bits) / 3);
  const double sum = decode_float(encode_float(a + b, bits), bits);
  return std::fabs(a) <= limit && std::fabs(b) <= limit && sum - a == b && sum - b == a;
}

uint64_t answer(Builtin question, const IntegerFacts<Word>& facts) {
  switch (question) {
    case Builtin::known_zeros: return facts.zeros.value();
    case Builtin::known_ones: return facts.ones.value();
    case Builtin::lowest: return facts.low.value();
    case Builtin::highest: return facts.high.value();
    case Builtin::signed_lowest: return facts.signed_low.value();
    default: return facts.signed_high.value();
  }
}

uint64_t answer(Builtin question, const FloatFacts& facts, uint32_t bits) {
  switch (question) {
    case Builtin::lowest: return encode_float(facts.low, bits);
    case Builtin::highest: return encode_float(facts.high, bits);
    case Builtin::is_a_number: return facts.may_be_nan ? 0 : 1;
    default: return facts.is_integral ? 1 : 0;
  }
}

void widen(const Types& types, Constant& constant, Type type) {
  if (constant.type == type) return;
  std::fill_n(constant.lanes.begin() + 1, types[type].lanes - 1, constant.lanes[0]);
  constant.type = type;
}

}  // namespace

uint64_t answer_for_constants(Builtin question, const TypeInfo& type, uint64_t a, uint64_t b) {
  if (type.sort != Sort::floating) return answer(question, IntegerFacts<Word>::exactly(Word(a, type.bits)));
  const double number = decode_float(a, type.bits);
  switch (question) {
    case Builtin::is_benign_sum: return is_benign_sum(number, decode_float(b, type.bits), type.bits) ? 1 : 0;
    case Builtin::is_exact_product: {
      const auto [fewer, more] =
          std::minmax({significant_bits(a, type.bits), significant_bits(b, type.bits)});
      return fewer == 1 || fewer + more <= fraction_bits(type.bits) + 1 ? 1 : 0;
    }
    case Builtin::has_one_digit:
      return number != 0 && std::isfinite(number) && significant_bits(a, type.bits) == 1 ? 1 : 0;
    default: return answer(question, FloatFacts::exactly(number), type.bits);
  }
}

Signature literal_bits(const Module& module, const Inst& constant) {
  const TypeInfo& type = module.types[constant.type];
  Signature bits = 0;
  for (const uint64_t lane : module.globals[constant.global()].lanes) {
    const int64_t whole =
        type.sort == Sort::boolean ? static_cast<int64_t>(lane) : sign_extend(lane, type.bits);
    bits |=
        literal_bit(type.sort == Sort::floating ? decode_float(lane, type.bits) : static_cast<double>(whole));
  }
  return bits;
}

bool encode_literal(const Term& literal, uint32_t bits, uint64_t& word) {
  if (literal.sort == Sort::floating) {
    word = encode_float(std::bit_cast<double>(literal.literal), bits);
    return true;
  }
  word = literal.literal & low_mask(bits);
  return word == literal.literal || static_cast<uint64_t>(sign_extend(word, bits)) == literal.literal;
}

Type broadcast_operands(Types& types, Op op, std::span<Type> operands, Type result_scalar) {
  const OpInfo& row = info(op);
  uint32_t lanes = 1;
  for (size_t i = 0; i < operands.size(); ++i) {
    if (row.operand_shapes[i].lanes == Shape::kShared)
      lanes = std::max<uint32_t>(lanes, types[operands[i]].lanes);
  }
  for (size_t i = 0; i < operands.size() && lanes > 1; ++i) {
    if (row.operand_shapes[i].lanes != Shape::kShared || types[operands[i]].lanes != 1) continue;
    operands[i] = types.with_lanes(operands[i], lanes);
  }
  if (op == Op::bitcast)
    lanes = types[operands[0]].bits * types[operands[0]].lanes / types[result_scalar].bits;
  if (lanes == 0 || lanes > kMaxLanes) return {};
  return result_type(types, op, operands, types.with_lanes(result_scalar, lanes));
}

Type TermEvaluator::type_of(const Term& term, uint32_t lanes) const {
  if (term.like == Term::kNone) return module_.types.numeric(term.sort, term.bits, lanes);
  const Type scalar = match_.types[term.like]->scalar;
  return lanes == 1 ? scalar : module_.types.with_lanes(scalar, lanes);
}

bool TermEvaluator::condition_holds() const {
  if (match_.rule->condition == Term::kNone) return true;
  Constant truth;
  return evaluate(match_.rule->condition, truth) && is_all(truth, true);
}

bool TermEvaluator::is_all(const Constant& truth, bool wanted) const {
  return std::all_of(truth.lanes.begin(), truth.lanes.begin() + module_.types[truth.type].lanes,
                     [&](uint64_t lane) { return (lane != 0) == wanted; });
}

// NOLINTBEGIN(misc-no-recursion): no deeper than a rule.
bool TermEvaluator::evaluate(uint8_t term, Constant& result) const {
  const Term& node = match_.terms[term];
  if (node.kind == Term::Kind::op) return evaluate_op(node, result);
  if (node.kind == Term::Kind::builtin) return evaluate_builtin(node, result);
  if (node.kind == Term::Kind::selection || node.kind == Term::Kind::vector)
    return evaluate_moves(node, result);
  if (node.kind == Term::Kind::literal) {
    result.type = type_of(node, 1);
    return encode_literal(node, module_.types[result.type].bits, result.lanes[0]);
  }
  const View& view = match_.views[node.args[0]];
  const Inst& constant = body_[view.value];
  const bool is_matrix = module_.types[constant.type].kind == TypeKind::matrix;
  result.type = is_matrix ? constant.type : type_of(node, view.count);
  const auto& lanes = module_.globals[constant.global()].lanes;
  for (uint32_t lane = 0; lane < view.count; ++lane) result.lanes[lane] = lanes[view.lanes[lane]];
  return true;
}

bool TermEvaluator::evaluate_op(const Term& term, Constant& result) const {
  std::array<Constant, kMaxArity> operands;
  std::array<Type, kMaxArity> types;
  bool is_scalar = has(term.op, kLanewise);
  for (size_t i = 0; i < term.arity; ++i) {
    if (!evaluate(term.args[i], operands[i])) return false;
    types[i] = operands[i].type;
    is_scalar = is_scalar && module_.types[types[i]].lanes == 1;
    if (i == 0 && (term.op == Op::band || term.op == Op::bor) && is_all(operands[0], term.op == Op::bor)) {
      result = operands[0];
      return true;
    }
  }
  if (is_conversion_to_itself(term.op, module_.types[types[0]], type_of(term, 1))) {
    result = operands[0];
    return true;
  }
  result.type = type_of(term, 1);
  if (!is_scalar)
    result.type = broadcast_operands(module_.types, term.op, std::span(types).first(term.arity), result.type);
  if (!result.type) return false;

  std::array<Datum, kMaxArity> data;
  for (size_t i = 0; i < term.arity; ++i) {
    widen(module_.types, operands[i], types[i]);
    const TypeInfo& type = module_.types[types[i]];
    data[i] = {&type, std::span(operands[i].lanes).first(type.lanes)};
  }
  const Evaluation evaluation =
      satura::evaluate(module_, term.op, module_.types[result.type], std::span(data).first(term.arity));
  result.lanes = evaluation.lanes;
  if (evaluation.outcome > Outcome::approximate) return false;

  // The condition's terms follow the replacement's.
  const TypeInfo& type = module_.types[result.type];
  if (type.sort != Sort::floating || &term > &match_.terms[match_.rule->replacement]) return true;
  SmallVector<uint64_t> read;
  for (const Datum& datum : std::span(data).first(term.arity))
    read.insert(read.end(), datum.lanes.begin(), datum.lanes.end());
  return Licence::is_in_range(term.op, type, std::span(result.lanes).first(type.lanes), read, match_.flags);
}

bool TermEvaluator::evaluate_moves(const Term& term, Constant& result) const {
  const bool is_vector = term.kind == Term::Kind::vector;
  const uint32_t count = is_vector ? term.arity : term.count;
  result.type = type_of(term, count);
  Constant source;
  for (uint32_t lane = 0; lane < count; ++lane) {
    if ((is_vector || lane == 0) && !evaluate(term.args[lane], source)) return false;
    const TypeInfo& type = module_.types[source.type];
    const uint32_t read = is_vector ? 0 : LaneMap(term.literal)[lane];
    if (type.kind == TypeKind::matrix || read >= type.lanes || (is_vector && type.lanes > 1)) return false;
    result.lanes[lane] = source.lanes[read];
  }
  return true;
}

bool TermEvaluator::evaluate_builtin(const Term& term, Constant& result) const {
  result.type = type_of(term, 1);
  const Term& operand = match_.terms[term.args[0]];
  if (term.builtin == Builtin::bits) {
    result.lanes[0] = module_.types[type_of(operand, 1)].bits;
    return true;
  }
  if (operand.kind == Term::Kind::bound) {
    const View& view = match_.views[operand.args[0]];
    const bool is_constant = body_[view.value].op == Op::constant;
    if (term.builtin == Builtin::lanes || term.builtin == Builtin::is_not_const) {
      result.lanes[0] = term.builtin == Builtin::lanes ? view.count : (is_constant ? 0 : 1);
      return true;
    }
    if (!is_constant) {
      result.lanes[0] = ask_analyses(term.builtin, view, *match_.types[operand.args[0]]);
      return true;
    }
  }
  Constant a;
  Constant b;
  if (!evaluate(term.args[0], a) || (term.arity == 2 && !evaluate(term.args[1], b))) return false;
  const Constant& second = term.arity == 2 ? b : a;
  const TypeInfo& type = module_.types[a.type];
  const uint32_t second_count = module_.types[second.type].lanes;
  const uint32_t count = std::max<uint32_t>(type.lanes, second_count);
  result.type = type_of(term, count);
  for (uint32_t lane = 0; lane < count; ++lane) {
    result.lanes[lane] = answer_for_constants(term.builtin, type, a.lanes[lane % type.lanes],
                                              second.lanes[lane % second_count]);
  }
  return true;
}
// NOLINTEND(misc-no-recursion)

uint64_t TermEvaluator::ask_analyses(Builtin question, const View& view, const TypeInfo& type) const {
  if (type.sort == Sort::integer) return answer(question, facts_.integer(view.value, view.lanes, view.count));
  return answer(question, facts_.floating(view.value, view.lanes, view.count), type.bits);
}

}  // namespace satura
