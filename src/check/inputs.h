// What a run finds in its buffers, arguments and specialization constants.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "eval/cell.h"

namespace satura::check {

class Device;
class Tape;
struct Wires;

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

// The numbers that code compares with.
struct Dictionary {
  std::vector<uint64_t> integers;
  std::vector<double> floats;
};

// Each input has a key, a hash of what it is: an address, or the id of a specialization constant.
struct Inputs {
  Style chosen_style() const { return style.value_or(static_cast<Style>(seed % 4)); }
  bool is_ordinary() const { return chosen_style() >= Style::small; }
  // A value for `blank` that depends on these inputs and the key alone.
  Cell draw(const Cell& blank, uint64_t key) const;
  // The same for an input whose usual value does not follow from the style.
  Cell choose(Cell usual, uint64_t key) const;

  uint64_t seed = 0;
  std::optional<Style> style;              // If there is none, seeds take turns among the first four.
  const Dictionary* dictionary = nullptr;  // If there is one, some numbers come from it.
  std::map<uint64_t, uint64_t> overrides;  // Bits, by key.
  // The same by name: "data.words[2]", "argument 1", "constant 7".
  std::map<std::string, uint64_t> given;
  bool keeps_defaults = false;  // Of the specialization constants.
  Tape* tape = nullptr;         // Records what is computed from the inputs.
  Device* device = nullptr;     // Computes the floats, in place of the bounds on what any device may give.
  // For a device: a texel, or any other unknown float, is an input, whatever its coordinate.
  bool has_flat_images = false;
  const Wires* wires = nullptr;  // For a stage of a pipeline.
};

// Every bit of the result depends on every bit of the operands.
uint64_t scramble(uint64_t key, uint64_t word);
uint64_t scramble(uint64_t key, std::string_view text);

// In [0, 1).
inline double fraction_of(uint64_t random) { return static_cast<double>(random >> 11) * 0x1p-53; }

// One of the values at which operations on the sort and width tend to go wrong.
uint64_t edge_value(Sort sort, uint32_t width, uint64_t random);

}  // namespace satura::check
