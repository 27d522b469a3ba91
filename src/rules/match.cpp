#include "rules/match.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "eval/evaluate.h"
#include "support/bits.h"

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

bool lane_satisfies(Builtin predicate, const TypeInfo& type, uint64_t a, uint64_t b) {
  if (type.sort != Sort::floating) return std::has_single_bit(a);
  const double magnitude = std::fabs(decode_float(a, type.bits));
  switch (predicate) {
    case Builtin::is_benign_sum:
      return is_benign_sum(decode_float(a, type.bits), decode_float(b, type.bits), type.bits);
    case Builtin::is_exact_product: {
      const auto [fewer, more] =
          std::minmax({significant_bits(a, type.bits), significant_bits(b, type.bits)});
      return fewer == 1 || fewer + more <= fraction_bits(type.bits) + 1;
    }
    default: return magnitude != 0 && std::isfinite(magnitude) && significant_bits(a, type.bits) == 1;
  }
}

void widen(const Types& types, Constant& constant, Type type) {
  if (constant.type == type) return;
  std::fill_n(constant.lanes.begin() + 1, types[type].lanes - 1, constant.lanes[0]);
  constant.type = type;
}

}  // namespace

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
  return module_.types.with_lanes(match_.types[term.like]->scalar, lanes);
}

bool TermEvaluator::condition_holds() const {
  if (match_.rule->condition == Term::kNone) return true;
  Constant truth;
  if (!evaluate(match_.rule->condition, truth)) return false;
  return std::all_of(truth.lanes.begin(), truth.lanes.begin() + module_.types[truth.type].lanes,
                     [](uint64_t lane) { return lane != 0; });
}

// NOLINTBEGIN(misc-no-recursion): no deeper than a rule.
bool TermEvaluator::evaluate(uint8_t term, Constant& result) const {
  const Term& node = match_.terms[term];
  if (node.kind == Term::Kind::op) return evaluate_op(node, result);
  if (node.kind == Term::Kind::builtin) return evaluate_builtin(node, result);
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
  for (size_t i = 0; i < term.arity; ++i) {
    if (!evaluate(term.args[i], operands[i])) return false;
    types[i] = operands[i].type;
  }
  if (is_conversion_to_itself(term.op, module_.types[types[0]], type_of(term, 1))) {
    result = operands[0];
    return true;
  }
  result.type =
      broadcast_operands(module_.types, term.op, std::span(types).first(term.arity), type_of(term, 1));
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
  return evaluation.outcome <= Outcome::approximate;
}

bool TermEvaluator::evaluate_builtin(const Term& term, Constant& result) const {
  result.type = type_of(term, 1);
  const uint8_t named = match_.terms[term.args[0]].args[0];
  if (term.builtin == Builtin::bits) {
    result.lanes[0] = match_.types[named]->bits;
    return true;
  }
  if (term.builtin == Builtin::is_not_const) {
    result.lanes[0] = body_[match_.views[named].value].op == Op::constant ? 0 : 1;
    return true;
  }
  Constant a;
  Constant b;
  if (!evaluate(term.args[0], a) || !evaluate(term.operands().back(), b)) return false;
  const TypeInfo& type = module_.types[a.type];
  const uint32_t b_count = module_.types[b.type].lanes;
  result.lanes[0] = 1;
  for (uint32_t lane = 0; lane < std::max<uint32_t>(type.lanes, b_count); ++lane) {
    if (!lane_satisfies(term.builtin, type, a.lanes[lane % type.lanes], b.lanes[lane % b_count]))
      result.lanes[0] = 0;
  }
  return true;
}
// NOLINTEND(misc-no-recursion)

}  // namespace satura
