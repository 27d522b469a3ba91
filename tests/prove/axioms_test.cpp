#include "prove/axioms.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <vector>

namespace satura::test {
namespace {

// A double that takes a rounding error for equality.
struct Near {
  // NOLINTNEXTLINE(google-explicit-constructor): axioms mention plain numbers.
  Near(double number) : value(number) {}

  friend Near operator+(Near a, Near b) { return a.value + b.value; }
  friend Near operator-(Near a, Near b) { return a.value - b.value; }
  friend Near operator*(Near a, Near b) { return a.value * b.value; }
  friend bool operator==(Near a, Near b) { return std::abs(a.value - b.value) < 1e-11; }
  friend bool operator<(Near a, Near b) { return a.value < b.value && !(a == b); }
  friend bool operator>(Near a, Near b) { return b < a; }

  double value;
};

axioms::Power<Near> power(double x) { return {x, std::exp2(x)}; }
axioms::Angle<Near> angle(double x) { return {x, std::sin(x), std::cos(x)}; }

// Eighths, so that many of the points are sums of others.
std::vector<double> grid() {
  std::vector<double> points;
  for (int i = -32; i <= 32; ++i) points.push_back(i / 8.0);
  return points;
}

template <class Curve>
int count_violations(Curve at) {
  int count = 0;
  for (const double x : grid()) {
    count += axioms::of_one(at(x)) ? 0 : 1;
    for (const double y : grid()) {
      count += axioms::of_two(at(x), at(y)) ? 0 : 1;
      for (const double z : {x + y, x - y, x * y, 1.0}) count += axioms::of_sum(at(x), at(y), at(z)) ? 0 : 1;
    }
  }
  return count;
}

TEST(Axioms, HoldOfPowers) {
  EXPECT_EQ(count_violations(power), 0);
  EXPECT_TRUE(axioms::of_log2_e(Near(std::numbers::log2e)));
}

TEST(Axioms, HoldOfAngles) {
  EXPECT_EQ(count_violations(angle), 0);
  for (const double v : grid()) {
    EXPECT_TRUE(axioms::of_inverse(Op::fasin, Near(v), angle(std::asin(v)))) << v;
    EXPECT_TRUE(axioms::of_inverse(Op::facos, Near(v), angle(std::acos(v)))) << v;
    EXPECT_TRUE(axioms::of_inverse(Op::fatan, Near(v), angle(std::atan(v)))) << v;
  }
}

TEST(Axioms, FailOfOtherCurves) {
  EXPECT_GT(count_violations([](double x) { return axioms::Power<Near>{x, std::exp(x)}; }), 0);
  EXPECT_GT(count_violations([](double x) { return axioms::Angle<Near>{x, std::cos(x), std::sin(x)}; }), 0);
}

}  // namespace
}  // namespace satura::test
