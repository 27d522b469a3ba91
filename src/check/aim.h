// Chooses float inputs on which rounding matters. Random ones almost never cancel.
//
// For `1.0 - n * n + a * a`, it takes the difference as its target, solves for an n that makes it zero, and
// makes a small, so that the last term is all that is left. Other targets are comparisons, roundings, and the
// operands of divisions, roots and logarithms.
#pragma once

#include <cstdint>
#include <map>

#include "check/float_tape.h"

namespace satura::check {

// Bits by key, as in `Inputs::overrides`.
using Overrides = std::map<uint64_t, uint64_t>;

bool is_target(const FloatStep& step);
// Whether it cancels or jumps somewhere, and so deserves more runs than other targets.
bool is_critical(const FloatStep& step);

// Changes the inputs of the run that `tape` records. `seed` picks one of many ways. Returns whether they are
// ordinary: fractions or small whole numbers, and not solved for.
bool aim_at(const FloatTape& tape, Term target, uint64_t seed, Overrides& overrides);

// An input moved by up to four ulps, of its own width or of `most_bits` if that is less. A zero stays.
double neighbour_of(const FloatStep& input, uint32_t most_bits, uint64_t random);

}  // namespace satura::check
