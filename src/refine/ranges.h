// What a float term's value lies between. The bounds are rounded outwards to 16 bits at each step, so they
// hold at any precision that the term may be computed in.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>

namespace satura::refine {

enum class Kind : uint8_t;

struct Range {
  static Range of(double value);

  double low = -INFINITY, high = INFINITY;
  bool is_whole = false;
};

// `operands` are the ranges of the arguments that are floats.
Range range_of(Kind kind, uint64_t payload, std::span<const Range> operands, bool is_square);

}  // namespace satura::refine
