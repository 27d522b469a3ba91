// A scalar, as a function of a shader's inputs. Every kind is total: where an op is undefined, the lane that
// holds its term has a doubt (doubts.h).
#pragma once

#include <bitset>
#include <cstdint>
#include <vector>

#include "ir/types.h"
#include "refine/conditions.h"
#include "refine/ranges.h"

namespace satura::refine {

// The sort `none` is that of a token: a descriptor, a state of memory, or all that has happened so far.
struct Format {
  bool operator==(const Format&) const = default;
  bool is_float() const { return sort == Sort::floating; }

  Sort sort = Sort::none;
  uint8_t bits = 0;
};

constexpr Format kToken, kBoolean{Sort::boolean, 1}, kWord{Sort::integer, 32}, kAddress{Sort::integer, 64};

enum class Kind : uint8_t {
  constant,  // The payload is its bits.
  symbol,    // What a loop's variable holds on some trip. Its arguments only guide the samples.
  apply,     // A function of which nothing is known. The payload is its name.
  truth,     // Every boolean value. The payload is its condition.
  choice,    // Argument i where `cases[i]` holds. Exactly one does, and no argument is a choice.
  pick,      // (index, elements...), for more elements than a choice can bear.
  observed,  // A value that leaves the shader. The payload is its doubts.
  write,     // (memory, object, offset, observed value): memory afterwards.

  // Of integers, which wrap, or of reals.
  add,
  multiply,

  bit_and,
  bit_or,
  bit_xor,
  shift_left,
  shift_right,
  shift_right_signed,
  divide,
  divide_signed,
  count_ones,
  resize,
  resize_signed,

  reciprocal,
  root,
  magnitude,
  lesser,
  greater,
  floor,
  truncate,
  exp2,
  log2,
  function,  // The payload is the op: `fsin`, `fround`, `f2f`...
  from_unsigned,
  from_signed,

  to_integer,
  to_bits,
  from_bits,

  // Atoms of conditions, as are a boolean `symbol` and `apply`.
  equal,
  below,
  below_signed,
  is_zero,
  is_positive,
};

// A float that is the result of arithmetic over the reals, and not just moved.
constexpr bool is_computed(Kind kind) { return kind >= Kind::add && kind <= Kind::from_signed; }

using Support = std::bitset<512>;

struct Node {
  Kind kind = Kind::constant;
  Format format;
  uint64_t payload = 0;
  double radius = 0;  // Of a float that was folded: how far another order of rounding may take it.
  std::vector<Term> args;
  std::vector<Cond> cases;

  // These follow from the above.
  Range range;                 // Of a float.
  uint32_t newest_symbol = 0;  // The greatest among those that it depends on; zero if there is none.
  Support support;             // A Bloom filter of the unknowns that it is computed from.
};

}  // namespace satura::refine
