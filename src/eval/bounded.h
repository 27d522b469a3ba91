// Numbers that know how far they can be trusted, with the primitives that domain.h asks for.
//
// Each holds the result that `evaluate` gives. A float also bounds its distance from the result of any
// rewrite that its freedoms allow, by running error analysis. A decision that falls within those bounds,
// such as a comparison or a floor, is open.
#pragma once

#include <algorithm>

#include "eval/cell.h"
#include "eval/numbers.h"

namespace satura::bounded {

constexpr Certainty open_if(bool condition) { return condition ? Certainty::open : Certainty::known; }

struct Bool {
  bool is_surely(bool wanted) const { return certainty == Certainty::known && value == wanted; }

  friend Bool operator!(Bool p) { return {!p.value, p.certainty}; }
  // One sure operand can settle the result, so that a test for a special case ignores what it does not need.
  friend Bool operator&&(Bool p, Bool q) {
    if (p.is_surely(false) || q.is_surely(false)) return {false};
    return {p.value && q.value, std::max(p.certainty, q.certainty)};
  }
  friend Bool operator||(Bool p, Bool q) { return !(!p && !q); }
  friend Bool operator==(Bool p, Bool q) { return {p.value == q.value, std::max(p.certainty, q.certainty)}; }

  bool value = false;
  Certainty certainty = Certainty::known;
};

// The bits of a lane of any sort. A float keeps its bounds for as long as it is only moved.
struct Int {
  Int(Word word, Certainty certainty)
      : cell{word.value(), 0, Sort::integer, static_cast<uint8_t>(word.bits()), certainty} {}
  explicit Int(const Cell& lane) : cell(lane) {}

  uint32_t bits() const { return cell.width; }
  Word word() const { return {cell.bits, cell.width}; }
  Certainty certainty() const { return std::max(cell.certainty, open_if(!cell.is_exact())); }
  Certainty certainty(const Int& other) const { return std::max(certainty(), other.certainty()); }
  Int of(uint64_t value) const { return {word().of(value), Certainty::known}; }

  friend Int choose(Bool condition, const Int& a, const Int& b) {
    Int chosen = condition.value ? a : b;
    chosen.cell.certainty = std::max(chosen.cell.certainty, condition.certainty);
    return chosen;
  }
  friend Int operator+(const Int& a, const Int& b) { return {a.word() + b.word(), a.certainty(b)}; }
  friend Int operator-(const Int& a, const Int& b) { return {a.word() - b.word(), a.certainty(b)}; }
  friend Int operator*(const Int& a, const Int& b) { return {a.word() * b.word(), a.certainty(b)}; }
  friend Int operator&(const Int& a, const Int& b) { return {a.word() & b.word(), a.certainty(b)}; }
  friend Int operator|(const Int& a, const Int& b) { return {a.word() | b.word(), a.certainty(b)}; }
  friend Int operator^(const Int& a, const Int& b) { return {a.word() ^ b.word(), a.certainty(b)}; }
  friend Int operator<<(const Int& a, const Int& b) { return {a.word() << b.word(), a.certainty(b)}; }
  friend Int ushr(const Int& a, const Int& b) { return {ushr(a.word(), b.word()), a.certainty(b)}; }
  friend Int sshr(const Int& a, const Int& b) { return {sshr(a.word(), b.word()), a.certainty(b)}; }
  friend Int udiv(const Int& a, const Int& b) { return {udiv(a.word(), b.word()), a.certainty(b)}; }
  friend Int sdiv(const Int& a, const Int& b) { return {sdiv(a.word(), b.word()), a.certainty(b)}; }
  friend Int operator-(const Int& a) { return {-a.word(), a.certainty()}; }
  friend Int operator~(const Int& a) { return {~a.word(), a.certainty()}; }
  friend Int count_ones(const Int& a) { return {count_ones(a.word()), a.certainty()}; }
  friend Int resize(const Int& a, uint32_t bits) { return {resize(a.word(), bits), a.certainty()}; }
  friend Int resize_signed(const Int& a, uint32_t bits) {
    return {resize_signed(a.word(), bits), a.certainty()};
  }

  friend Bool operator==(const Int& a, const Int& b) { return {a.word() == b.word(), a.certainty(b)}; }
  friend Bool ult(const Int& a, const Int& b) { return {ult(a.word(), b.word()), a.certainty(b)}; }
  friend Bool slt(const Int& a, const Int& b) { return {slt(a.word(), b.word()), a.certainty(b)}; }

  Cell cell;
};

// What the instruction at hand leaves open.
struct Slack {
  bool is_inexact = false;
  bool ignores_zero_signs = false;
};

struct Float {
  uint32_t bits() const { return real.bits(); }
  double size() const { return std::abs(real.value()); }
  Float of(double value) const { return {real.of(value), slack}; }
  // `real` in another format.
  Float converted(Real rounded) const;

  friend Float choose(Bool condition, const Float& x, const Float& y) {
    Float chosen = condition.value ? x : y;
    chosen.certainty = std::max(chosen.certainty, condition.certainty);
    return chosen;
  }
  friend Float operator+(const Float& x, const Float& y);
  friend Float operator*(const Float& x, const Float& y);
  friend Float operator/(const Float& x, const Float& y);
  friend Float operator-(const Float& x, const Float& y) { return x + -y; }
  friend Float operator-(const Float& x) { return {-x.real, x.slack, x.certainty, x.error}; }
  friend Float magnitude(const Float& x) { return {magnitude(x.real), x.slack, x.certainty, x.error}; }
  friend Float root(const Float& x);
  friend Float lesser(const Float& x, const Float& y);
  friend Float greater(const Float& x, const Float& y) { return -lesser(-x, -y); }
  friend Float integral(const Float& x, Rounding rounding);
  friend Float scale(const Float& x, const Int& exponent);
  friend Float elementary(Op op, const Float& x, const Float& y);

  friend Bool operator==(const Float& x, const Float& y) { return {x.real == y.real, x.order_against(y)}; }
  friend Bool operator<(const Float& x, const Float& y) { return {x.real < y.real, x.order_against(y)}; }
  friend Bool operator<=(const Float& x, const Float& y) { return {x.real <= y.real, x.order_against(y)}; }
  friend Bool is_nan(const Float& x) { return {is_nan(x.real), x.certainty}; }
  friend Bool is_infinite(const Float& x) { return {is_infinite(x.real), x.certainty}; }
  friend Bool has_sign(const Float& x) { return {has_sign(x.real), x.certainty_of_sign()}; }

  friend Int to_bits(const Float& x) {
    return {to_bits(x.real), std::max(x.certainty_of_sign(), open_if(x.error > 0 || is_nan(x.real)))};
  }
  friend Int to_integer(const Float& x, uint32_t bits) { return {to_integer(x.real, bits), x.certainty}; }

  Certainty order_against(const Float& y) const {
    const bool is_close = error + y.error > 0 && std::abs(real.value() - y.real.value()) <= error + y.error;
    return std::max({certainty, y.certainty, open_if(is_close)});
  }
  Certainty certainty_of_sign() const {
    return std::max(certainty, open_if(size() <= error && slack.ignores_zero_signs));
  }

  Real real;
  Slack slack;
  Certainty certainty = Certainty::known;
  double error = 0;
};

}  // namespace satura::bounded
