#include "eval/bounded.h"

#include <cmath>

#include "eval/elementary.h"

namespace satura::bounded {
namespace {

// The relative error that one step is charged. A rewrite may round several times where the original rounds
// once.
double unit(const Float& x) {
  return std::ldexp(1.0, (x.bits() == 16 ? 1 : 3) - x.real.format().fraction_bits());
}

// Above this, a product that is taken in another order can overflow.
double safe_size(const Float& x) { return x.bits() == 16 ? 0x1p8 : x.bits() == 32 ? 0x1p42 : 0x1p340; }
// What such a product can lose to underflow.
double underflow(const Float& x) {
  return x.real.format().smallest_normal() * (x.bits() == 16 ? 1 : safe_size(x));
}

// The result of a step, given the error that its operands hand on, and the size that its own rounding acts
// on.
Float step(Real result, const Float& x, const Float& y, double inherited, double size) {
  Float made{result, x.slack, std::max(x.certainty, y.certainty)};
  if (!x.slack.is_inexact && x.error == 0 && y.error == 0) return made;
  made.error = inherited + unit(made) * size + (size > 0 ? underflow(made) : 0);
  const double limit = safe_size(made);
  if (made.size() <= limit && x.size() <= limit && y.size() <= limit && made.error <= limit) return made;
  return {result, x.slack, std::max(made.certainty, Certainty::open)};
}

// Sums and products of these are exact in any order, which keeps loop counters and flags decidable.
bool are_small_integers(Real result, const Float& x, const Float& y) {
  const auto is_small_integer = [](Real value) {
    return std::abs(value.value()) <= 256 && std::trunc(value.value()) == value.value();
  };
  return x.error == 0 && y.error == 0 && is_small_integer(x.real) && is_small_integer(y.real) &&
         is_small_integer(result);
}

Float opened_if(bool condition, Float x) {
  x.certainty = std::max(x.certainty, open_if(condition));
  return x;
}

}  // namespace

Float Float::converted(Real rounded) const {
  // Under the licence a round trip through a narrower format may be dropped, but nothing rounds anew.
  if (error == 0 && (!slack.is_inexact || rounded == real)) return {rounded, slack, certainty};
  return step(rounded, *this, *this, error, size());
}

Float operator+(const Float& x, const Float& y) {
  const Real sum = x.real + y.real;
  const bool cancels = x.real.value() * y.real.value() < 0;
  const bool is_exact = !cancels && are_small_integers(sum, x, y);
  return step(sum, x, y, x.error + y.error, is_exact ? 0 : x.size() + y.size());
}

Float operator*(const Float& x, const Float& y) {
  const Real product = x.real * y.real;
  const double inherited = x.size() * y.error + y.size() * x.error + x.error * y.error;
  return step(product, x, y, inherited, are_small_integers(product, x, y) ? 0 : x.size() * y.size());
}

Float operator/(const Float& x, const Float& y) {
  const Real quotient = x.real / y.real;
  const double size = x.size() / y.size();
  const Float made = step(quotient, x, y, (x.error + size * y.error) / (y.size() - y.error), size);
  return opened_if(y.certainty_of_sign() != Certainty::known, made);
}

Float root(const Float& x) {
  const double size = std::sqrt(x.size());
  return opened_if(x.error > x.size(), step(root(x.real), x, x, x.error == 0 ? 0 : x.error / size, size));
}

Float lesser(const Float& x, const Float& y) {
  const bool is_clear = x.order_against(y) == Certainty::known;
  const double chosen_error = is_nan(y.real) || x.real < y.real ? x.error : y.error;
  return {lesser(x.real, y.real), x.slack, std::max(x.certainty, y.certainty),
          is_clear ? chosen_error : std::max(x.error, y.error)};
}

Float integral(const Float& x, Rounding rounding) {
  const auto at = [&](double offset) { return integral(x.real.of(x.real.value() + offset), rounding); };
  const bool is_near_a_step = x.error > 0 && !(at(-x.error) == at(x.error));
  return opened_if(is_near_a_step, {integral(x.real, rounding), x.slack, x.certainty});
}

Float scale(const Float& x, const Int& exponent) {
  const Real scaled = scale(x.real, exponent.word());
  const auto steps = static_cast<int>(std::clamp<int64_t>(exponent.word().signed_value(), -4096, 4096));
  Float made = step(scaled, x, x, std::ldexp(x.error, steps), std::ldexp(x.size(), steps));
  made.certainty = std::max(made.certainty, exponent.certainty());
  return made;
}

// Over a short range each function is monotonic or nearly flat, so the corners show how far it moves.
Float elementary(Op op, const Float& x, const Float& y) {
  const Real result = elementary(op, x.real, y.real);
  const auto reach = [](const Float& of) {
    return of.error + (of.slack.is_inexact ? unit(of) * of.size() : 0);
  };
  double inherited = 0;
  if (reach(x) + reach(y) > 0) {
    for (const double first : {x.real.value() - reach(x), x.real.value() + reach(x)}) {
      for (const double second : {y.real.value() - reach(y), y.real.value() + reach(y)}) {
        const double moved = 2 * std::abs(satura::elementary(op, first, second) - result.value());
        inherited = moved <= inherited ? inherited : moved;
      }
    }
  }
  const double size = std::abs(result.value());
  const bool is_periodic = op == Op::fsin || op == Op::fcos || op == Op::ftan;
  const bool may_jump =
      (op == Op::ftan && inherited > size) || (op == Op::fatan2 && x.certainty_of_sign() != Certainty::known);
  return opened_if((is_periodic && reach(x) > 0.25) || may_jump, step(result, x, y, inherited, size));
}

}  // namespace satura::bounded
