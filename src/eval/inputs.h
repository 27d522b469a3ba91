// What a run finds in its buffers, arguments and specialization constants.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "eval/cell.h"

namespace satura {

struct Inputs {
  // A value for `blank` that depends on the seed and the key alone. Seeds take turns among tame numbers,
  // edge values, numbers of any size, and a few numbers that often repeat.
  Cell draw(const Cell& blank, uint64_t key) const;

  uint64_t seed = 0;
  // Bits for the places that are not to be drawn, by name: "binding 0.1[2][0]", "argument 1", "constant 7".
  std::map<std::string, uint64_t> given;
};

// Every bit of the result depends on every bit of the operands.
uint64_t scramble(uint64_t key, uint64_t word);
uint64_t scramble(uint64_t key, std::string_view text);

// In [0, 1).
inline double fraction_of(uint64_t random) { return static_cast<double>(random >> 11) * 0x1p-53; }

// One of the values at which operations on the sort and width tend to go wrong.
uint64_t edge_value(Sort sort, uint32_t width, uint64_t random);

}  // namespace satura
