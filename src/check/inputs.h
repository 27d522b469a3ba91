// What a run finds in its buffers, arguments and specialization constants.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "eval/cell.h"

namespace satura {

class Noise;

enum class Style : uint8_t {
  tame,
  edges,
  wild,       // Numbers of any size.
  repeating,  // A few numbers, so that they are often equal.
  // The rest look like what an application passes: floats between 0 and 1, small invocation ids, and integers
  small,  // from 1 to 4,
  sizes,  // that are powers of two up to 64, beside floats up to 512,
  flags,  // that are 0 or 1,
  equal,  // or that are all the same.
};

// Every other seed gives a style that applications use.
Style style_in_turn(uint64_t seed);

struct Inputs {
  Style chosen_style() const { return style.value_or(static_cast<Style>(seed % 4)); }
  bool is_ordinary() const { return chosen_style() >= Style::small; }
  // A value for `blank` that depends on the seed and the key alone.
  Cell draw(const Cell& blank, uint64_t key) const;

  uint64_t seed = 0;
  // Bits for the places that are not to be drawn, by name: "binding 0.1[2][0]", "argument 1", "constant 7".
  std::map<std::string, uint64_t> given;
  std::optional<Style> style;  // If there is none, seeds take turns among the first four.
  uint32_t invocation = 0;     // Those that run together differ in their stage's inputs alone.
  // A member of a block goes by its offset or its built-in, as in "binding 0.1[+16]", since others may be
  // gone.
  bool knows_offsets = false;
  bool trusts_names = true;  // Otherwise variables without a binding or a location go by size and order.
  uint32_t pairing = 0;      // Which order the workgroup variables that nothing tells apart are taken in.
  Noise* noise = nullptr;
};

// Every bit of the result depends on every bit of the operands.
uint64_t scramble(uint64_t key, uint64_t word);
uint64_t scramble(uint64_t key, std::string_view text);

// In [0, 1).
inline double fraction_of(uint64_t random) { return static_cast<double>(random >> 11) * 0x1p-53; }

// One of the values at which operations on the sort and width tend to go wrong.
uint64_t edge_value(Sort sort, uint32_t width, uint64_t random);

}  // namespace satura
