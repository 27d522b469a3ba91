// A solver's term for an IEEE float or for a real, with the primitives that eval/domain.h asks for.
#pragma once

#include "eval/domain.h"
#include "prove/bit_vector.h"
#include "prove/theory.h"

namespace satura {

// What reals cannot express, such as their bits, throws Unsupported.
class Number {
 public:
  Number(Theory& theory, z3::expr term, uint32_t bits)
      : theory_(&theory), term_(std::move(term)), bits_(bits) {}
  static Number from_bits(Theory& theory, const BitVector& a);
  static Number from_unsigned(Theory& theory, const BitVector& a, uint32_t bits);
  static Number literal(Theory& theory, double value, uint32_t bits);

  const z3::expr& term() const { return term_; }
  uint32_t bits() const { return bits_; }
  Number of(double value) const;
  Number converted(uint32_t bits) const;
  // What it is if the condition has this truth, where that is plain to see.
  Number arm(const z3::expr& condition, bool truth) const;

  friend Number choose(const z3::expr& condition, const Number& x, const Number& y);
  friend Number operator+(const Number& x, const Number& y);
  friend Number operator-(const Number& x, const Number& y) { return x + -y; }
  friend Number operator*(const Number& x, const Number& y);
  friend Number operator/(const Number& x, const Number& y);
  friend Number operator-(const Number& x);
  friend Number magnitude(const Number& x);
  friend Number root(const Number& x);
  friend Number lesser(const Number& x, const Number& y);
  friend Number greater(const Number& x, const Number& y);
  friend Number integral(const Number& x, Rounding rounding);
  friend Number scale(const Number& x, const BitVector& exponent);
  friend Number elementary(Op op, const Number& x, const Number& y);

  friend z3::expr operator==(const Number& x, const Number& y);
  friend z3::expr operator<(const Number& x, const Number& y) { return x.term_ < y.term_; }
  friend z3::expr operator<=(const Number& x, const Number& y) { return x.term_ <= y.term_; }
  friend z3::expr is_nan(const Number& x);
  friend z3::expr is_infinite(const Number& x);
  friend z3::expr has_sign(const Number& x);

  friend BitVector to_bits(const Number& x);
  friend BitVector to_integer(const Number& x, uint32_t bits);

 private:
  bool is_real() const { return theory_->is_over_reals(); }
  z3::context& context() const { return term_.ctx(); }
  z3::expr mode() const { return theory_->rounding_mode(bits_); }
  z3::expr checked(Z3_ast made) const;
  Number with(const z3::expr& term) const { return {*theory_, term, bits_}; }

  Theory* theory_;
  z3::expr term_;
  uint32_t bits_;
};

}  // namespace satura
