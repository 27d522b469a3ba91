#include "prove/theory.h"

#include <algorithm>

#include "support/format.h"

namespace satura {
namespace {

// With more points, the law of sums is stated only where it plainly applies.
constexpr size_t kFewPoints = 4;
// How far a rule's literal exponents are followed.
constexpr int kLargestMultiple = 16;

bool is_zero(const z3::expr& term) { return expanded(term == 0).is_true(); }

}  // namespace

z3::expr expanded(const z3::expr& term) {
  z3::params options(term.ctx());
  options.set("som", true);
  options.set("som_blowup", 1U << 20);
  options.set("sort_sums", true);
  options.set("arith_lhs", true);
  options.set("bv_sort_ac", true);
  return term.simplify(options);
}

z3::expr Theory::fresh(const z3::sort& sort) {
  return context_.constant(context_.int_symbol(symbols_++), sort);
}

z3::expr Theory::opaque(const std::string& name, const std::vector<z3::expr>& operands,
                        const z3::sort& sort) {
  const auto same_sort = [](const z3::expr& a, const z3::expr& b) {
    return z3::eq(a.get_sort(), b.get_sort());
  };
  std::vector<const Application*> others;
  for (const Application& other : applications_) {
    if (other.name != name || !z3::eq(other.result.get_sort(), sort)) continue;
    if (std::ranges::equal(other.operands, operands,
                           [](const z3::expr& a, const z3::expr& b) { return z3::eq(a, b); }))
      return other.result;
    if (std::ranges::equal(other.operands, operands, same_sort)) others.push_back(&other);
  }
  z3::expr result = fresh(sort);
  for (const Application* other : others) {
    z3::expr_vector equal(context_);
    for (size_t i = 0; i < operands.size(); ++i) equal.push_back(operands[i] == other->operands[i]);
    assume(z3::implies(z3::mk_and(equal), result == other->result));
  }
  applications_.push_back({name, operands, result});
  return result;
}

z3::expr Theory::rounding_mode(uint32_t bits) const {
  const z3::expr to_zero(context_, Z3_mk_fpa_rtz(context_));
  const z3::expr to_even(context_, Z3_mk_fpa_rne(context_));
  return z3::ite(context_.bool_const(format("rounds_to_zero_{}", bits).c_str()), to_zero, to_even);
}

z3::expr Theory::real_function(const std::string& name, const z3::expr& x) {
  return opaque(name, {expanded(x)}, context_.real_sort());
}

z3::expr Theory::reciprocal(const z3::expr& x) {
  if (x.simplify().is_numeral() && !is_zero(x)) return (1 / x).simplify();
  z3::expr result = real_function("reciprocal", x);
  assume(x == 0 || x * result == 1);
  return result;
}

z3::expr Theory::root(const z3::expr& x) {
  z3::expr result = real_function("root", x);
  assume(result >= 0 && (x < 0 || result * result == x));
  return result;
}

z3::expr Theory::floor(const z3::expr& x) {
  z3::expr result = z3::to_real(opaque("floor", {expanded(x)}, context_.int_sort()));
  assume(result <= x && x < result + 1);
  return result;
}

z3::expr Theory::radians_per_degree() {
  z3::expr factor = context_.real_const("radians_per_degree");
  assume(factor > 0);
  return factor;
}

z3::expr Theory::log2_e() {
  z3::expr factor = context_.real_const("log2_e");
  assume(axioms::of_log2_e(factor));
  return factor;
}

z3::expr Theory::exp2(const z3::expr& x) {
  for (const Power& power : powers_) {
    if (is_zero(power.x - x)) return power.y;
  }
  return powers_.emplace_back(Power{x, fresh(context_.real_sort())}).y;
}

z3::expr Theory::log2(const z3::expr& y) {
  for (const Power& power : powers_) {
    if (is_zero(power.y - y)) return power.x;
  }
  const int before = symbols_;
  z3::expr x = real_function("log2", y);
  if (symbols_ != before) assume(y <= 0 || exp2(x) == y);
  return x;
}

Theory::Angle Theory::angle(const z3::expr& x) {
  for (const Angle& known : angles_) {
    if (is_zero(known.x - x)) return known;
  }
  return angles_.emplace_back(Angle{x, fresh(context_.real_sort()), fresh(context_.real_sort())});
}

z3::expr Theory::elementary(Op op, const z3::expr& x, const z3::expr& y) {
  switch (op) {
    case Op::fexp2: return exp2(x);
    case Op::flog2: return log2(x);
    case Op::fexp: return exp2(x * log2_e());
    case Op::flog: return log2(x) * reciprocal(log2_e());
    case Op::fpow: return z3::ite(x == 0, x, exp2(y * log2(x)));
    case Op::fsin: return angle(x).sine;
    case Op::fcos: return angle(x).cosine;
    case Op::ftan: return angle(x).sine * reciprocal(angle(x).cosine);
    case Op::fsinh:
    case Op::fcosh:
    case Op::ftanh: {
      const z3::expr up = exp2(x * log2_e()), down = reciprocal(up);
      if (op == Op::ftanh) return (up - down) * reciprocal(up + down);
      return (op == Op::fsinh ? up - down : up + down) / 2;
    }
    default: break;
  }
  z3::expr result = opaque(std::string(info(op).name), {expanded(x), expanded(y)}, context_.real_sort());
  if (op == Op::fasin || op == Op::facos || op == Op::fatan) assume(axioms::of_inverse(op, x, angle(result)));
  return result;
}

// Where m times one exponent is n times another, the law of sums, used again and again, relates the powers.
void Theory::add_multiples() {
  const auto raised = [&](const z3::expr& base, int exponent) {
    z3::expr product = context_.real_val(1);
    for (int i = 0; i < exponent; ++i) product = product * base;
    return product;
  };
  for (const Power& p : powers_) {
    for (const Power& q : powers_) {
      for (int m = 1; m <= 4 && &p != &q; m *= 2) {
        for (int n = 1; n <= kLargestMultiple; n += m == 1 ? 1 : 2) {
          if (is_zero(m * p.x - n * q.x)) assume(raised(p.y, m) == raised(q.y, n));
          if (is_zero(m * p.x + n * q.x)) assume(raised(p.y, m) * raised(q.y, n) == 1);
        }
      }
    }
  }
}

template <class Point>
void Theory::state_axioms(const std::vector<Point>& points) {
  for (size_t i = 0; i < points.size(); ++i) {
    assume(axioms::of_one(points[i]));
    for (size_t j = i; j < points.size(); ++j) {
      if (j != i) assume(axioms::of_two(points[i], points[j]));
      for (const Point& sum : points) {
        if (&sum == &points[i] || &sum == &points[j]) continue;
        const bool may_apply = points.size() <= kFewPoints || is_zero(points[i].x + points[j].x - sum.x);
        if (may_apply) assume(axioms::of_sum(points[i], points[j], sum));
      }
    }
  }
}

z3::expr Theory::facts() {
  add_multiples();
  state_axioms(powers_);
  state_axioms(angles_);
  return z3::mk_and(facts_);
}

}  // namespace satura
