#include "passes/walk/assumptions.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "ir/scalar.h"
#include "support/last_first.h"

namespace satura {
namespace {

constexpr size_t kMostFacts = 16;

// How two values may stand to each other. A comparison is the set of these for which it is true.
enum Order : uint8_t { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };
constexpr unsigned kOrdered = kLess | kEqual | kGreater;

enum class Scale : uint8_t { none, any_integer, unsigned_, signed_, floating };

struct Relation {
  Scale scale = Scale::none;
  unsigned orders = 0;
  Value left, right;

  Relation mirrored() const {
    const unsigned swapped = ((orders & kLess) != 0 ? kGreater : 0) | ((orders & kGreater) != 0 ? kLess : 0);
    return {scale, (orders & (kEqual | kUnordered)) | swapped, right, left};
  }
  Relation negated() const {
    return {scale, ~orders & (scale == Scale::floating ? kOrdered | kUnordered : kOrdered), left, right};
  }
};

Relation relation_of(Op op) {
  switch (op) {
    case Op::ieq: return {Scale::any_integer, kEqual};
    case Op::ine: return {Scale::any_integer, kLess | kGreater};
    case Op::ult: return {Scale::unsigned_, kLess};
    case Op::ule: return {Scale::unsigned_, kLess | kEqual};
    case Op::slt: return {Scale::signed_, kLess};
    case Op::sle: return {Scale::signed_, kLess | kEqual};
    case Op::feq: return {Scale::floating, kEqual};
    case Op::fne: return {Scale::floating, kLess | kGreater};
    case Op::flt: return {Scale::floating, kLess};
    case Op::fle: return {Scale::floating, kLess | kEqual};
    case Op::fequ: return {Scale::floating, kEqual | kUnordered};
    case Op::fneu: return {Scale::floating, kLess | kGreater | kUnordered};
    case Op::fltu: return {Scale::floating, kLess | kUnordered};
    case Op::fleu: return {Scale::floating, kLess | kEqual | kUnordered};
    default: return {};
  }
}

// With a constant, if there is one, on the right.
Relation relation_of(const Body& body, const Inst& inst) {
  Relation relation = relation_of(inst.op);
  if (relation.scale == Scale::none) return relation;
  relation.left = inst.arg(0);
  relation.right = inst.arg(1);
  return body[relation.left].op == Op::constant ? relation.mirrored() : relation;
}

// Of two constants. Unordered also where a device that flushes denormals might disagree.
Order order_of(const Scalar& a, const Scalar& b, Scale scale) {
  const auto order = [](auto x, auto y) { return x < y ? kLess : y < x ? kGreater : kEqual; };
  if (scale == Scale::signed_) return order(a.as_int(), b.as_int());
  if (scale != Scale::floating) return order(a.as_uint(), b.as_uint());
  const auto is_plain = [](double x) { return x == 0 || std::abs(x) >= 0x1p-14; };
  return is_plain(a.as_float()) && is_plain(b.as_float()) ? order(a.as_float(), b.as_float()) : kUnordered;
}

// The orders that are left for the operands of `asked`.
unsigned possible_orders(const Module& module, const Body& body, Relation known, const Relation& asked) {
  constexpr unsigned kAny = kOrdered | kUnordered;
  if (known.left != asked.left) known = known.mirrored();
  const Scale scale = known.scale == Scale::any_integer ? asked.scale : known.scale;
  if (known.left != asked.left || (scale != asked.scale && asked.scale != Scale::any_integer)) return kAny;
  if (known.right == asked.right) return known.orders;
  if (body[known.right].op != Op::constant || body[asked.right].op != Op::constant) return kAny;

  const Order step = order_of({module, body, known.right}, {module, body, asked.right}, scale);
  if (step == kUnordered) return kAny;
  if (step == kEqual) return known.orders;
  return (known.orders & kOrdered & ~(step | kEqual)) == 0 ? step | (known.orders & kUnordered) : kAny;
}

}  // namespace

Value Assumptions::boolean(bool truth) {
  return builder_.constant(builder_.module().types.boolean(), std::array{uint64_t{truth ? 1U : 0U}});
}

void Assumptions::assume_equal(Value value, Value constant) {
  const Inst& inst = body_[value];
  // A relaxed value may hold more bits than its comparison saw.
  if (inst.op == Op::constant || inst.op == Op::undef || inst.flags.has(flag::kRelaxed)) return;
  if (constants_.grow_to(value)) return;
  constants_[value] = constant;
  assumed_.push_back(value);
}

void Assumptions::assume(Value condition, bool truth) {
  SmallVector<std::pair<Value, bool>> facts = {{condition, truth}};
  for (size_t i = 0; i < std::min(facts.size(), kMostFacts); ++i) {
    const auto [value, holds] = facts[i];
    assume_equal(value, boolean(holds));
    const Inst inst = body_[value];
    if (inst.op == Op::bnot) facts.emplace_back(inst.arg(0), !holds);
    if (inst.op == (holds ? Op::band : Op::bor)) {
      for (const Value operand : inst.args()) facts.emplace_back(operand, holds);
    }
    if (inst.op == (holds ? Op::ieq : Op::ine) && body_[inst.arg(1)].op == Op::constant) {
      assume_equal(inst.arg(0), inst.arg(1));
    }
    if (inst.op != Op::select) continue;
    // A short-circuit `&&` or `||` that did not take the short way.
    for (const size_t arm : {1, 2}) {
      const Scalar shortcut(builder_.module(), body_, inst.arg(3 - arm));
      if (!shortcut.is_constant() || shortcut.as_bool() == holds) continue;
      facts.emplace_back(inst.arg(0), arm == 1);
      facts.emplace_back(inst.arg(arm), holds);
    }
  }
}

Value Assumptions::decide_comparison(Value value) {
  const Relation asked = relation_of(body_, body_[value]);
  if (asked.scale == Scale::none || !builder_.type_of(value).is_scalar()) return {};

  const Module& module = builder_.module();
  unsigned orders = asked.orders | asked.negated().orders;
  for (const Value fact : last_first(assumed_, kMostFacts)) {
    const Relation known = relation_of(body_, body_[fact]);
    if (known.scale == Scale::none) continue;
    const bool holds = Scalar(module, body_, constants_[fact]).as_bool();
    orders &= possible_orders(module, body_, holds ? known : known.negated(), asked);
  }
  if ((orders & asked.orders) == 0) return boolean(false);
  return (orders & ~asked.orders) == 0 ? boolean(true) : Value();
}

void Assumptions::roll_back(size_t mark) {
  for (; assumed_.size() > mark; assumed_.pop_back()) constants_[assumed_.back()] = {};
}

}  // namespace satura
