// Every threshold that decides whether a float may be rewritten. docs/numerics.md states them as promises.
#pragma once

namespace satura::float_limit {

// The one assumption: each 32-bit factor of a product is zero, or within this ratio of 1. Six such factors
// neither overflow nor underflow in any order, since 6 * 20 < 126.
constexpr double kPlainFactor = 0x1p20;

// A constant that a rewrite computes stays within this ratio of 1. That leaves room for a plain factor, and
// keeps clear of the denormals that GPUs flush. At 16 bits it is the range of normal numbers.
constexpr double kNewConstant = 0x1p100, kNewNarrowConstant = 0x1p14;

// A smaller constant in a sum is a guard against zero, which another order would absorb.
constexpr double kSmallestOffset = 0x1p-10;
// A larger one is an origin that cancels, or rounds on purpose, as in `(x + 12582912.0) - 12582912.0`. It
// pushes a quarter of a float's fraction out, and at 16 bits four of the ten bits.
constexpr double kLargestOffset = 64, kLargestNarrowOffset = 15;

// A number with no more binary digits is round: arithmetic on such numbers is exact, so values meet them
// exactly. The product of two still fits a float.
constexpr int kRoundDigits = 12;

// Two weights are written as their mean and half their difference only within this ratio, which leaves the
// smaller one half of a float's digits.
constexpr double kLargestWeightRatio = 0x1p12;

// A power with at least this exponent, as sRGB's 1 / 2.4, takes an error of 2^-23 to less than 1 / 512.
constexpr double kLeastGamma = 0.4;

}  // namespace satura::float_limit
