#include "check/float_tape.h"

#include <algorithm>
#include <cmath>

#include "eval/elementary.h"

namespace satura::check {

double apply(Op op, double left, double right) {
  switch (op) {
    case Op::fadd: return left + right;
    case Op::fmul: return left * right;
    case Op::fdiv: return left / right;
    case Op::fneg: return -left;
    case Op::fabs: return std::abs(left);
    case Op::fsqrt: return std::sqrt(left);
    case Op::nmin:
      return std::isnan(right) || left < right || (left == right && std::signbit(left)) ? left : right;
    case Op::nmax: return -apply(Op::nmin, -left, -right);
    case Op::ffloor: return std::floor(left);
    case Op::fceil: return std::ceil(left);
    case Op::ftrunc: return std::trunc(left);
    case Op::fround_even: return std::nearbyint(left);
    case Op::ldexp: return std::ldexp(left, static_cast<int>(right));
    case Op::f2f: return left;
    case Op::flt:
    case Op::fle:
    case Op::feq: return left - right;
    case Op::flog:
    case Op::flog2:
    case Op::fpow: return left < 0 ? NAN : elementary(op, left, right);
    case Op::fatanh: return std::abs(left) > 1 ? NAN : elementary(op, left, right);
    default: return elementary(op, left, right);
  }
}

std::vector<Term> FloatTape::cone(std::span<const Term> roots) const {
  std::vector<Term> terms;
  if (roots.empty()) return terms;
  std::vector<bool> is_needed(std::ranges::max(roots) + 1);
  for (const Term root : roots) is_needed[root] = true;
  for (auto term = static_cast<Term>(is_needed.size() - 1); term > 0; --term) {
    if (!is_needed[term]) continue;
    terms.push_back(term);
    is_needed[steps[term].left] = is_needed[steps[term].right] = true;
  }
  std::ranges::reverse(terms);
  return terms;
}

std::vector<Term> FloatTape::sources(Term result) const {
  std::vector<Term> roots = {result < steps.size() ? result : 0};
  for (Term term = 1; term < steps.size(); ++term) {
    if (steps[term].decides) roots.push_back(term);
  }
  return cone(roots);
}

void FloatTape::replay(std::span<const Term> terms, std::vector<double>& values) const {
  for (const Term term : terms) {
    const FloatStep& step = steps[term];
    if (step.left == 0 || !step.varies) continue;
    values[term] = Real::rounded(apply(step.op, values[step.left], values[step.right]), step.format).value();
  }
}

std::vector<double> FloatTape::values() const {
  std::vector<double> all(steps.size());
  std::ranges::transform(steps, all.begin(), &FloatStep::value);
  return all;
}

bool FloatTape::breaks_assumption(std::span<const Term> terms) const {
  struct Chain {
    uint32_t factors = 1;
    bool has_outlier = false;
  };
  std::vector<Chain> chains(steps.size());
  for (const Term term : terms) {
    const FloatStep& step = steps[term];
    const Chain left = chains[step.left], right = chains[step.right];
    Chain& chain = chains[term];
    if (step.op == Op::fneg) {
      chain = left;
    } else if (step.op == Op::fmul && step.format.bits == 32) {
      chain = {.factors = left.factors + right.factors, .has_outlier = left.has_outlier || right.has_outlier};
      if (chain.factors >= 3 && chain.has_outlier) return true;
      chain.factors = std::min(chain.factors, 3U);
    } else {
      // The optimizer can see a constant, so it has nothing to assume of one.
      const double size = std::abs(step.value), limit = std::ldexp(1.0, kAssumedExponent);
      chain.has_outlier = step.op != Op::constant && size != 0 && (size < 1 / limit || size > limit);
    }
  }
  return false;
}

bool FloatTape::has_product_out_of_range(std::span<const Term> terms) const {
  return std::ranges::any_of(terms, [&](Term term) {
    const FloatStep& step = steps[term];
    if (step.op != Op::fmul || step.format.bits != 32) return false;
    const double exact = steps[step.left].value * steps[step.right].value;
    return std::isnormal(exact) &&
           (std::isinf(step.value) || std::abs(exact) < step.format.smallest_normal());
  });
}

}  // namespace satura::check
