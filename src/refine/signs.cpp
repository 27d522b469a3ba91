// Comparisons of reals. Each difference has two atoms, that it is zero and that it is positive, and shares
// them with its multiples. So `2 * x < 1` and `!(x >= 0.5)` are one condition.
#include <algorithm>
#include <cmath>

#include "ir/ops.h"
#include "refine/numbers.h"
#include "refine/prover.h"

namespace satura::refine {
namespace {

constexpr int kMostCandidates = 4;

Sign flipped(const Sign& sign) { return {sign.positive, sign.zero, sign.negative}; }

}  // namespace

Sign Prover::compare(Term a, Term b) {
  if (a == b) return {kNever, kAlways, kNever};
  // Widening changes no order.
  const Node &left = terms_[a], &right = terms_[b];
  const auto narrow_of = [&](const Node& node) {
    const bool widens = node.kind == Kind::function && static_cast<Op>(node.payload) == Op::f2f &&
                        terms_[node.args[0]].format.bits < node.format.bits;
    return widens ? node.args[0] : Term();
  };
  if (narrow_of(left) && narrow_of(right) && terms_[left.args[0]].format == terms_[right.args[0]].format)
    return compare(left.args[0], right.args[0]);
  if (left.kind == Kind::root && right.kind == Kind::root) return compare(left.args[0], right.args[0]);
  if (terms_.value_of(a) && !terms_.value_of(b)) return flipped(compare(b, a));
  return sign_of(terms_.value_of(b) == 0.0 ? a : terms_.difference(a, b));
}

// Of `k * t + c`, for a `t` that can be taken apart.
std::optional<Sign> Prover::sign_by_shape(Term difference) {
  const Node& node = terms_[difference];
  if (const std::optional<double> value = terms_.value_of(difference))
    return Sign{*value < 0 ? kAlways : kNever, *value == 0 ? kAlways : kNever, *value > 0 ? kAlways : kNever};
  if (node.kind == Kind::choice &&
      std::ranges::all_of(node.args, [&](Term leaf) { return terms_.value_of(leaf).has_value(); })) {
    Sign sign{kNever, kNever, kNever};
    for (const auto& [when, leaf] : terms_.cases_of(difference)) {
      const double value = *terms_.value_of(leaf);
      Cond& part = value < 0 ? sign.negative : value == 0 ? sign.zero : sign.positive;
      part = conditions_.either(part, when);
    }
    return sign;
  }

  Term inner = difference, bound = terms_.real(node.format, 0);
  bool flips = false;
  while (terms_[inner].kind == Kind::add || terms_[inner].kind == Kind::multiply) {
    const Node& step = terms_[inner];
    const std::optional<double> number = terms_.value_of(step.args[1]);
    if (!number || (step.kind == Kind::multiply && *number == 0)) return std::nullopt;
    bound = step.kind == Kind::add
                ? terms_.difference(bound, step.args[1])
                : terms_.make(Kind::multiply, {bound, terms_.make(Kind::reciprocal, {step.args[1]})});
    flips ^= step.kind == Kind::multiply && *number < 0;
    inner = step.args[0];
  }
  const std::optional<double> limit = terms_.value_of(bound);
  if (!limit || terms_[inner].kind != Kind::root) return std::nullopt;
  // Where the operand is negative, the root has a doubt.
  const Term square = terms_.make(Kind::multiply, {bound, bound});
  if (!terms_.value_of(square) || (*limit != 0 && *terms_.value_of(square) == 0)) return std::nullopt;
  const Sign sign = *limit < 0 ? Sign{kNever, kNever, kAlways} : compare(terms_[inner].args[0], square);
  return flips ? flipped(sign) : sign;
}

std::optional<double> Prover::ratio_of(Term a, Term b, Mask where) {
  std::optional<double> ratio;
  double largest = 0;
  for (uint32_t i = 0; i < kSamples; ++i) {
    const double x = graph_.samples.real(a, i), y = graph_.samples.real(b, i);
    if ((where >> i & 1) == 0 || std::isnan(x) || !(std::abs(y) > largest)) continue;
    largest = std::abs(y);
    ratio = x / y;
  }
  for (uint32_t i = 0; i < kSamples && ratio; ++i) {
    const double x = graph_.samples.real(a, i), y = graph_.samples.real(b, i);
    if ((where >> i & 1) != 0 && std::abs(x - *ratio * y) > 10 * Samples::tolerance(terms_[a].format) *
                                                                (std::abs(x) + 0.01 * std::abs(*ratio)))
      return std::nullopt;
  }
  return ratio != 0.0 ? ratio : std::nullopt;
}

// Near a power of two it is taken to be that, exactly.
Polynomial Prover::as_factor(Format format, double estimate) {
  int exponent = 0;
  std::frexp(estimate * 1.5, &exponent);
  const double power = std::copysign(std::ldexp(1.0, exponent - 1), estimate);
  if (std::abs(estimate / power - 1) < 1e-5) return Polynomial::real(graph_, format, power);
  return Polynomial::real(graph_, format, estimate, rounding_of(estimate, format.bits));
}

Sign Prover::sign_of(Term difference) {
  if (const auto known = signs_.find(difference); known != signs_.end()) return known->second;
  if (const std::optional<Sign> sign = sign_by_shape(difference)) return signs_[difference] = *sign;
  const Range range = terms_[difference].range;
  if (range.low > 0 || range.high < 0)
    return {range.low > 0 ? kNever : kAlways, kNever, range.low > 0 ? kAlways : kNever};

  double weighted = 0, total = 1e-30;
  for (uint32_t i = 0; i < kSamples; ++i) {
    const double x = graph_.samples.real(difference, i);
    if (std::isnan(x)) continue;
    weighted += x * (1 + static_cast<double>(i * 7 % kSamples));
    total += std::abs(x);
  }
  const Format format = terms_[difference].format;
  const double key = std::abs(weighted) / total, slack = 10 * Samples::tolerance(format);

  // The atoms serve everywhere, so nothing may be assumed.
  const auto outer = std::tuple(effort_, last_step_, obstacle_);
  const Scope scope(*this, Doubts());
  std::optional<Sign> sign;
  int tries = 0;
  std::vector<Term> candidates;
  for (auto at = differences_.lower_bound(key - slack); at != differences_.end() && at->first <= key + slack;
       ++at)
    candidates.push_back(at->second);
  for (auto other = candidates.rbegin(); other != candidates.rend() && !sign && tries < kMostCandidates;
       ++other) {
    graph_.budget.spend(20);
    const std::optional<double> ratio =
        terms_[*other].format == format ? ratio_of(difference, *other, kAllSamples) : std::nullopt;
    if (!ratio) continue;
    ++tries;
    start(Effort::algebra);
    if (vanishes(Polynomial(graph_, difference) - Polynomial(graph_, *other) * as_factor(format, *ratio),
                 kAlways))
      sign = *ratio > 0 ? signs_.at(*other) : flipped(signs_.at(*other));
  }
  std::tie(effort_, last_step_, obstacle_) = outer;

  if (!sign) {
    const Cond zero = terms_.test(Kind::is_zero, {difference});
    const Cond positive = range.low >= 0    ? kAlways
                          : range.high <= 0 ? kNever
                                            : terms_.test(Kind::is_positive, {difference});
    sign = {conditions_.negation(conditions_.either(zero, positive)), zero,
            conditions_.unless(positive, zero)};
    differences_.emplace(key, difference);
  }
  if (range.low >= 0) sign = {kNever, sign->zero, conditions_.negation(sign->zero)};
  if (range.high <= 0) sign = {conditions_.negation(sign->zero), sign->zero, kNever};
  return signs_[difference] = *sign;
}

}  // namespace satura::refine
