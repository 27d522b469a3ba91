// The expressions that random float programs are made of: forms from real shaders, and those that rules
// match.
//
//   a b c d   values of the shape's lanes      v w   vectors of three      k l   constants of any scale
//   s t u     scalars                          m n   3 by 3 matrices       e     a tiny positive constant
//   p q       conditions                       K     a constant vector     M     a constant matrix
//
// A letter is one value wherever it recurs. A call is an op of the IR, but for `x`, `y` and `z`, which pick a
// lane, `vec`, and `int` and `half`, which convert there and back. A scalar beside a vector fills all its
// lanes.
#pragma once

#include <span>
#include <string_view>

namespace satura::test {

std::span<const std::string_view> float_shapes();
std::span<const std::string_view> condition_shapes();

}  // namespace satura::test
