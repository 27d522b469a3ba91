#include "egraph/generate/factoring.h"

#include <algorithm>

namespace satura {
namespace {

// The operations that a GPU needs for the multiplications of a term.
uint32_t multiplications(const Product& term, uint32_t lanes) {
  if (term.is_bare()) return 0;
  uint32_t scalars = std::ranges::count_if(term.factors, &Factor::is_scalar);
  uint32_t vectors = term.factors.size() - scalars;
  if (!term.scale.is_unit()) ++(term.scale.is_scalar() ? scalars : vectors);
  if (vectors == 0) return scalars - 1;
  return scalars == 0 ? lanes * (vectors - 1) : scalars - 1 + lanes * vectors;
}

// Each term joins the sum in its last multiplication, or else in an addition, and one starts it for free.
uint32_t operations(const Sum& terms, uint32_t lanes) {
  uint32_t total = 0;
  bool has_scalar = false;
  bool has_bare_scalar = false;
  bool has_bare_vector = false;
  for (const Product& term : terms) {
    const bool is_scalar = term.is_scalar();
    const uint32_t count = multiplications(term, lanes);
    total += count > 0 ? count : (is_scalar ? 1 : lanes);
    has_scalar |= is_scalar;
    (is_scalar ? has_bare_scalar : has_bare_vector) |= count == 0;
  }
  if (has_scalar) return total - (has_bare_scalar ? 1 : 0);
  return total - (has_bare_vector ? lanes : 0);
}

template <class Belongs>
Factoring factor_out(const Sum& terms, Belongs belongs) {
  Factoring result;
  for (const Product& term : terms) {
    if (!belongs(term)) {
      result.rest.push_back(term);
      continue;
    }
    if (result.inner.empty()) {
      result.common = {term.scale.magnitude(), term.factors};
    } else {
      if (term.scale.magnitude() != result.common.scale) result.common.scale = Scale::all(1);
      Factors others = term.factors;
      Factors& common = result.common.factors;
      common.erase(std::remove_if(common.begin(), common.end(), [&](Factor f) { return !take(others, f); }),
                   common.end());
    }
    result.place = result.rest.size();
    result.inner.push_back(term);
  }
  for (Product& term : result.inner) {
    if (!result.common.scale.is_unit()) term.scale = Scale::all(term.scale.is_negative() ? -1 : 1);
    for (const Factor& factor : result.common.factors) take(term.factors, factor);
  }
  return result;
}

}  // namespace

bool take(Factors& factors, const Factor& factor) {
  const auto found = std::ranges::find(factors, factor);
  if (found == factors.end()) return false;
  factors.erase(found);
  return true;
}

std::optional<Factoring> best_factoring(const Sum& terms, uint32_t lanes) {
  std::optional<Factoring> best;
  uint32_t least = operations(terms, lanes) + 1;
  const auto consider = [&](size_t first, auto belongs) {
    const auto from = terms.begin() + first;
    if (std::any_of(terms.begin(), from, belongs) || std::none_of(from + 1, terms.end(), belongs)) return;
    Factoring factoring = factor_out(terms, belongs);
    if (factoring.common.factors.size() == kMostFactors) return;
    Product& outer = factoring.rest.emplace_back(factoring.common);
    const bool is_scalar = std::ranges::all_of(factoring.inner, &Product::is_scalar);
    outer.factors.push_back({.count = is_scalar ? uint8_t{1} : static_cast<uint8_t>(lanes)});
    const uint32_t cost = operations(factoring.inner, lanes) + operations(factoring.rest, lanes);
    factoring.rest.pop_back();
    if (cost >= least) return;
    least = cost;
    best = std::move(factoring);
  };
  for (size_t i = 0; i + 1 < terms.size(); ++i) {
    for (const Factor& factor : terms[i].factors) {
      consider(i, [&](const Product& term) { return std::ranges::count(term.factors, factor) > 0; });
    }
    if (terms[i].scale.is_unit() || terms[i].factors.empty()) continue;
    const Scale scale = terms[i].scale.magnitude();
    consider(i,
             [&](const Product& term) { return !term.factors.empty() && term.scale.magnitude() == scale; });
  }
  return best;
}

}  // namespace satura
