// Each function reduces its argument and sums a Taylor series. Of libm they use only what IEEE 754
// defines to the last bit: fma, sqrt, fmod, and scaling and rounding to integers.
#include "eval/elementary.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "support/error.h"

namespace satura {
namespace {

using std::numbers::ln2, std::numbers::log2e, std::numbers::pi;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
// What the nearest doubles miss of these constants.
constexpr double kLn2Rest = 2.3190468138462996e-17, kHalfPiRest = 6.123233995736766e-17;
// Beyond this, two to the power is zero or infinite.
constexpr double kExponentLimit = 1100;

// e^x - 1 for |x| <= 1/2.
double small_expm1(double x) {
  double sum = 0;
  for (int n = 16; n >= 1; --n) sum = (sum + 1) * x / n;
  return sum;
}

// x + s x^3/3 + s^2 x^5/5 + ... for |x| <= 1/5: atanh if s is 1, and atan if it is -1.
double odd_series(double x, double s) {
  double sum = 0;
  for (int n = 25; n >= 1; n -= 2) sum = sum * s * x * x + 1.0 / n;
  return sum * x;
}

double power_of_two(double x) {
  if (std::isnan(x)) return x;
  x = std::clamp(x, -kExponentLimit, kExponentLimit);
  const double whole = std::round(x);
  return std::ldexp(1 + small_expm1((x - whole) * ln2), static_cast<int>(whole));
}

double power_of_e(double x) {
  x = std::clamp(x, -kExponentLimit, kExponentLimit);
  const double whole = std::round(x * log2e);
  const double rest = std::fma(-whole, ln2, x) - whole * kLn2Rest;
  return std::ldexp(1 + small_expm1(rest), static_cast<int>(whole));
}

double power_of_e_less_one(double x) { return std::abs(x) <= 0.5 ? small_expm1(x) : power_of_e(x) - 1; }

// The logarithm of x is exponent * ln 2 + rest.
struct Logarithm {
  explicit Logarithm(double x) {
    if (x <= 0 || x == kInfinity) {
      rest = x <= 0 ? -kInfinity : x;
      return;
    }
    double fraction = std::frexp(x, &exponent);
    if (fraction < std::numbers::sqrt2 / 2) {
      fraction *= 2;
      --exponent;
    }
    rest = 2 * odd_series((fraction - 1) / (fraction + 1), 1);
  }
  double natural() const { return exponent * ln2 + rest; }
  double binary() const { return exponent + rest * log2e; }

  int exponent = 0;
  double rest = 0;
};

double log_of_one_plus(double x) {
  return std::abs(x) < 0.25 ? 2 * odd_series(x / (2 + x), 1) : Logarithm(1 + x).natural();
}

// sin(x + quarter_turns * pi / 2).
double sine(double x, int quarter_turns) {
  if (std::isinf(x)) return kNan;
  // Two terms of pi cannot reduce more. Vulkan promises no accuracy beyond one turn.
  if (std::abs(x) > 0x1p40) x = std::fmod(x, 2 * pi);
  const double quarters = std::round(x / (pi / 2));
  const double rest = quarters == 0 ? x : std::fma(-quarters, pi / 2, x) - quarters * kHalfPiRest;
  const int64_t quadrant = static_cast<int64_t>(quarters) + quarter_turns;
  const bool is_cosine = (quadrant & 1) != 0;

  double sum = 1;
  for (int n = is_cosine ? 18 : 19; n >= 2; n -= 2) sum = 1 - sum * rest * rest / (n * (n - 1));
  if (!is_cosine) sum *= rest;
  return (quadrant & 2) != 0 ? -sum : sum;
}

// For 0 <= x <= 1. Halves the angle twice.
double small_arctangent(double x) {
  for (int i = 0; i < 2; ++i) x /= 1 + std::sqrt(1 + x * x);
  return 4 * odd_series(x, -1);
}

double angle(double y, double x) {
  const double rise = std::abs(y), run = std::abs(x);
  double result = pi / 4;
  if (rise < run) result = small_arctangent(rise / run);
  if (rise > run) result = pi / 2 - small_arctangent(run / rise);
  return std::copysign(std::signbit(x) ? pi - result : result, y);
}

// The odd hyperbolic functions, for x >= 0, in forms that do not cancel near zero.
double hyperbolic(Op op, double x) {
  switch (op) {
    case Op::fsinh: return (power_of_e_less_one(x) - power_of_e_less_one(-x)) / 2;
    case Op::ftanh: return -power_of_e_less_one(-2 * x) / (2 + power_of_e_less_one(-2 * x));
    case Op::fasinh:
      if (x > 0x1p30) return Logarithm(x).natural() + ln2;
      return log_of_one_plus(x + x * x / (1 + std::sqrt(1 + x * x)));
    default: return x >= 1 ? kInfinity : log_of_one_plus(2 * x / (1 - x)) / 2;
  }
}

}  // namespace

double elementary(Op op, double first, double second) {
  if (std::isnan(first) || std::isnan(second)) return kNan;
  const double x = first;
  switch (op) {
    case Op::fexp: return power_of_e(x);
    case Op::fexp2: return power_of_two(x);
    case Op::flog: return Logarithm(x).natural();
    case Op::flog2: return Logarithm(x).binary();
    case Op::fpow: return power_of_two(second * Logarithm(x).binary());
    case Op::fsin: return sine(x, 0);
    case Op::fcos: return sine(x, 1);
    case Op::ftan: return sine(x, 0) / sine(x, 1);
    case Op::fasin: return std::abs(x) > 1 ? kNan : angle(x, std::sqrt((1 - x) * (1 + x)));
    case Op::facos: return std::abs(x) > 1 ? kNan : angle(std::sqrt((1 - x) * (1 + x)), x);
    case Op::fatan: return angle(x, 1);
    case Op::fatan2: return angle(first, second);
    case Op::fcosh: return (power_of_e(x) + power_of_e(-x)) / 2;
    case Op::facosh: return x < 1 ? kNan : hyperbolic(Op::fasinh, std::sqrt(x - 1) * std::sqrt(x + 1));
    case Op::fsinh:
    case Op::ftanh:
    case Op::fasinh:
    case Op::fatanh: return std::copysign(hyperbolic(op, std::abs(x)), x);
    default: fail<InternalError>("{} is not an elementary function", info(op).name);
  }
}

}  // namespace satura
