#include "refine/polynomial.h"

#include <algorithm>
#include <cmath>

#include "refine/numbers.h"
#include "support/bits.h"

namespace satura::refine {

Polynomial::Polynomial(Graph& graph, Term term) : graph_(&graph), format_(graph.terms[term].format) {
  const Node& node = graph.terms[term];
  if (const std::optional<double> value = graph.terms.value_of(term)) {
    add({}, {.value = *value, .radius = node.radius});
  } else if (node.kind == Kind::constant && !format_.is_float()) {
    add({}, {.word = node.payload});
  } else {
    add({term}, {.value = 1, .word = 1});
  }
}

Polynomial Polynomial::real(Graph& graph, Format format, double value, double radius) {
  Polynomial result(graph, format);
  result.add({}, {.value = value, .radius = radius});
  return result;
}

std::set<Term> Polynomial::atoms() const {
  std::set<Term> atoms;
  for (const auto& [monomial, coefficient] : monomials_) atoms.insert(monomial.begin(), monomial.end());
  return atoms;
}

Term Polynomial::newest_atom_but(const std::set<Term>& left_out) const {
  Term newest;
  for (const auto& [monomial, coefficient] : monomials_) {
    const auto atom = std::ranges::find_if(monomial, [&](Term term) { return !left_out.contains(term); });
    if (atom != monomial.end() && (!newest || newest < *atom)) newest = *atom;
  }
  return newest;
}

void Polynomial::add(const Monomial& monomial, const Coefficient& coefficient) {
  graph_->budget.spend(4 + monomial.size());
  const auto [entry, is_new] = monomials_.try_emplace(monomial);
  Coefficient& sum = entry->second;
  if (!format_.is_float()) {
    sum.word = (sum.word + coefficient.word) & low_mask(format_.bits);
    if (sum.word == 0) monomials_.erase(entry);
    return;
  }
  const double rounding =
      rounding_of(std::max(std::abs(sum.value), std::abs(coefficient.value)), format_.bits);
  sum.value += coefficient.value;
  sum.radius += coefficient.radius;
  if (!std::isfinite(sum.value + sum.radius)) fail<NoProof>("a product of constants is too large");
  if (std::abs(sum.value) <= sum.radius) {
    monomials_.erase(entry);
  } else if (!is_new && std::abs(sum.value) > 2 * rounding && !is_representable(sum.value, format_.bits)) {
    sum.radius += rounding;
  }
}

Polynomial operator+(Polynomial a, const Polynomial& b) {
  for (const auto& [monomial, coefficient] : b.monomials_) a.add(monomial, coefficient);
  return a;
}

Polynomial operator-(Polynomial a, const Polynomial& b) {
  for (const auto& [monomial, c] : b.monomials_) a.add(monomial, {-c.value, c.radius, 0 - c.word});
  return a;
}

Polynomial operator*(const Polynomial& a, const Polynomial& b) {
  Polynomial product(*a.graph_, a.format_);
  for (const auto& [left, p] : a.monomials_) {
    for (const auto& [right, q] : b.monomials_) {
      Polynomial::Monomial monomial(left.size() + right.size());
      std::ranges::merge(left, right, monomial.begin(), std::greater());
      Coefficient c{p.value * q.value, std::abs(p.value) * q.radius + std::abs(q.value) * p.radius,
                    p.word * q.word};
      const bool is_rounded = a.format_.is_float() && std::abs(p.value) != 1 && std::abs(q.value) != 1 &&
                              !is_representable(c.value, a.format_.bits);
      if (is_rounded) c.radius += rounding_of(c.value, a.format_.bits);
      if (a.format_.is_float() && c.value == 0) fail<NoProof>("a product of constants is too small");
      product.add(monomial, c);
    }
  }
  return product;
}

std::vector<Polynomial> Polynomial::by_powers_of(Term atom) const {
  std::vector<Polynomial> factors;
  for (const auto& [monomial, coefficient] : monomials_) {
    Monomial rest = monomial;
    const size_t power = std::erase(rest, atom);
    if (factors.size() <= power) factors.resize(power + 1, Polynomial(*graph_, format_));
    factors[power].add(rest, coefficient);
  }
  return factors;
}

Polynomial Polynomial::of_powers(std::vector<Polynomial> factors, const Polynomial& base) {
  for (; factors.size() > 1; factors.pop_back()) {
    Polynomial& lower = factors[factors.size() - 2];
    lower = std::move(lower) + factors.back() * base;
  }
  return std::move(factors[0]);
}

Polynomial::Sampled Polynomial::sample(uint32_t number) const {
  double sum = 0, size = 0;
  uint64_t total = 0, bits = 0;
  graph_->budget.spend(monomials_.size());
  for (const auto& [monomial, coefficient] : monomials_) {
    double value = coefficient.value;
    uint64_t word = coefficient.word;
    for (const Term atom : monomial) {
      if (format_.is_float()) value *= graph_->samples.real(atom, number);
      if (!format_.is_float()) word *= graph_->samples[atom][number];
    }
    sum += value;
    size += std::abs(value);
    total += word;
    bits |= word;
  }
  if (!format_.is_float())
    return (total & low_mask(format_.bits)) != 0 ? Sampled::not_zero
           : bits != 0                           ? Sampled::cancels
                                                 : Sampled::open;
  return !(size > 1e-20)                                      ? Sampled::open
         : std::abs(sum) > Samples::tolerance(format_) * size ? Sampled::not_zero
                                                              : Sampled::cancels;
}

Mask Polynomial::zeros() const {
  Mask zeros = 0;
  for (uint32_t i = 0; i < kSamples; ++i) zeros |= Mask{sample(i) == Sampled::not_zero ? 0U : 1U} << i;
  return zeros;
}

bool Polynomial::seems_to_cancel(Mask where) const {
  bool cancels = is_zero();
  for (; where != 0 && !is_zero(); where &= where - 1) {
    const Sampled found = sample(std::countr_zero(where));
    if (found == Sampled::not_zero) return false;
    cancels |= found == Sampled::cancels;
  }
  return cancels;
}

Term Polynomial::as_term() const {
  Terms& terms = graph_->terms;
  Term sum;
  for (const auto& [monomial, coefficient] : monomials_) {
    Term product;
    for (const Term atom : monomial) product = product ? terms.make(Kind::multiply, {product, atom}) : atom;
    const Term scale = format_.is_float() ? terms.real(format_, coefficient.value)
                                          : terms.constant(format_, coefficient.word);
    const double error = std::abs(terms.value_of(scale).value_or(0) - coefficient.value);
    if (format_.is_float() && error > rounding_of(coefficient.value, format_.bits)) return {};
    product = product ? terms.make(Kind::multiply, {product, scale}) : scale;
    sum = sum ? terms.make(Kind::add, {sum, product}) : product;
  }
  return sum ? sum : terms.constant(format_, 0);
}

}  // namespace satura::refine
