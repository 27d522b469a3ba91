// Ranges of floats, and how each op carries them from its operands to its result.
//
// They hold whatever an instruction's flags say, in every rounding mode, with or without denormals, and
// for the errors that Vulkan allows a device. An op that may be outside its domain tells nothing, so a
// `max` or `clamp` that is there to catch its NaN stays.
#pragma once

#include <cstdint>
#include <limits>
#include <span>

#include "ir/ops.h"

namespace satura {

struct FloatFacts {
  static FloatFacts exactly(double value);
  // Rounds outwards to floats of this width.
  static FloatFacts integers_between(double low, double high, uint32_t bits);
  bool admits(double value) const;

  // These three describe the value when it is not NaN. Zeros of both signs are alike.
  double low = -std::numeric_limits<double>::infinity(), high = std::numeric_limits<double>::infinity();
  bool is_integral = false;  // Or infinite.
  bool may_be_nan = true;
};

FloatFacts either(const FloatFacts& a, const FloatFacts& b);

// What holds of the value whether or not a device cuts it to 16 bits.
FloatFacts at_any_precision(const FloatFacts& a);

// Whether the facts of the op's result depend on those of its operands, which are then all floats.
bool reads_float_facts(Op op);

// `bits` is the width of the result. `is_square` says that the first two operands are the same value.
FloatFacts float_transfer(Op op, uint32_t bits, std::span<const FloatFacts> operands, bool is_square);

}  // namespace satura
