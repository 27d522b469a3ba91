// A solver's term, with the integer primitives that eval/domain.h asks for.
#pragma once

#include <z3++.h>

#include <bit>
#include <cstdint>

#include "support/bits.h"

namespace satura {

// An op that only picks among lanes passes terms of any sort through `choose`.
struct BitVector {
  uint32_t bits() const { return term.get_sort().bv_size(); }
  BitVector of(uint64_t value) const { return {term.ctx().bv_val(value & low_mask(bits()), bits())}; }

  friend BitVector choose(const z3::expr& condition, const BitVector& a, const BitVector& b) {
    return {z3::ite(condition, a.term, b.term)};
  }
  friend BitVector operator+(const BitVector& a, const BitVector& b) { return {a.term + b.term}; }
  friend BitVector operator-(const BitVector& a, const BitVector& b) { return {a.term - b.term}; }
  friend BitVector operator*(const BitVector& a, const BitVector& b) { return {a.term * b.term}; }
  friend BitVector operator&(const BitVector& a, const BitVector& b) { return {a.term & b.term}; }
  friend BitVector operator|(const BitVector& a, const BitVector& b) { return {a.term | b.term}; }
  friend BitVector operator^(const BitVector& a, const BitVector& b) { return {a.term ^ b.term}; }
  friend BitVector operator-(const BitVector& a) { return {-a.term}; }
  friend BitVector operator~(const BitVector& a) { return {~a.term}; }
  friend BitVector operator<<(const BitVector& a, const BitVector& n) { return {z3::shl(a.term, n.term)}; }
  friend BitVector ushr(const BitVector& a, const BitVector& n) { return {z3::lshr(a.term, n.term)}; }
  friend BitVector sshr(const BitVector& a, const BitVector& n) { return {z3::ashr(a.term, n.term)}; }
  friend BitVector udiv(const BitVector& a, const BitVector& b) { return {z3::udiv(a.term, b.term)}; }
  friend BitVector sdiv(const BitVector& a, const BitVector& b) { return {a.term / b.term}; }
  friend BitVector resize(const BitVector& a, uint32_t bits) {
    if (bits == a.bits()) return a;
    return {bits < a.bits() ? a.term.extract(bits - 1, 0) : z3::zext(a.term, bits - a.bits())};
  }
  friend BitVector resize_signed(const BitVector& a, uint32_t bits) {
    return bits <= a.bits() ? resize(a, bits) : BitVector{z3::sext(a.term, bits - a.bits())};
  }
  // A tree of adders that are no wider than their sums.
  friend BitVector count_ones(const BitVector& a) {  // NOLINT(misc-no-recursion): it halves the width.
    if (a.bits() == 1) return a;
    const uint32_t half = a.bits() / 2, width = std::bit_width(a.bits());
    const BitVector low = count_ones(resize(a, half)),
                    high = count_ones(BitVector{a.term.extract(a.bits() - 1, half)});
    return resize(resize(low, width) + resize(high, width), a.bits());
  }

  friend z3::expr operator==(const BitVector& a, const BitVector& b) { return a.term == b.term; }
  friend z3::expr ult(const BitVector& a, const BitVector& b) { return z3::ult(a.term, b.term); }
  friend z3::expr slt(const BitVector& a, const BitVector& b) { return a.term < b.term; }

  z3::expr term;
};

}  // namespace satura
