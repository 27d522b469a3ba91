// Polynomials in terms, over wrapping integers or over the reals.
//
// A real coefficient has a radius, which grows wherever an optimizer could have folded two constants and
// rounded the result. One that lies within its radius of zero is dropped. So (x * 0.1) * 3 is x * 0.3, but
// x * 0.3 is not x times the next float.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "refine/graph.h"

namespace satura::refine {

struct Coefficient {
  double value = 0, radius = 0;
  uint64_t word = 0;  // For integers.
};

class Polynomial {
 public:
  using Monomial = std::vector<Term>;  // The newest first.

  Polynomial(Graph& graph, Format format) : graph_(&graph), format_(format) {}
  // A constant, or else the term as an atom.
  Polynomial(Graph& graph, Term term);
  static Polynomial real(Graph& graph, Format format, double value, double radius = 0);

  Format format() const { return format_; }
  bool is_zero() const { return monomials_.empty(); }
  const std::map<Monomial, Coefficient, std::greater<>>& monomials() const { return monomials_; }
  std::set<Term> atoms() const;
  // None if all are among these.
  Term newest_atom_but(const std::set<Term>& left_out) const;

  void add(const Monomial& monomial, const Coefficient& coefficient);
  friend Polynomial operator+(Polynomial a, const Polynomial& b);
  friend Polynomial operator-(Polynomial a, const Polynomial& b);
  friend Polynomial operator*(const Polynomial& a, const Polynomial& b);

  // The factors of atom^0, atom^1 and so on.
  std::vector<Polynomial> by_powers_of(Term atom) const;
  // The inverse of that, with any polynomial in the atom's place.
  static Polynomial of_powers(std::vector<Polynomial> factors, const Polynomial& base);

  // The samples on which it may be zero.
  Mask zeros() const;
  // Whether it is zero on these samples, and not just because each monomial is.
  bool seems_to_cancel(Mask where) const;
  // None if a coefficient is out of the range of the format.
  Term as_term() const;

 private:
  enum class Sampled : uint8_t { not_zero, cancels, open };

  Sampled sample(uint32_t number) const;

  Graph* graph_;
  Format format_;
  std::map<Monomial, Coefficient, std::greater<>> monomials_;
};

}  // namespace satura::refine
