// Records how the scalars of a run follow from its inputs, and works backwards from a wanted value.
//
// After a run of `(x >> 4) * 3 + 1 == 301`, wanting true means wanting 301 of the sum, 300 of the product,
// 100 of the shift and so 1600 of x. Each step holds the other operands at the values that they had. The
// answer is only a guess, which the next run tries.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "eval/evaluate_cells.h"

namespace satura::check {

class Tape {
 public:
  // Returns the term for `Cell::term`.
  uint32_t add_input(uint64_t key);
  // Sets the terms of `result`.
  void record(Op op, std::span<const CellOperand> operands, std::span<Cell> result);

  // Bits by key, for the inputs to change. Empty if it finds no way. `random` picks among several.
  std::map<uint64_t, uint64_t> solve(const Cell& cell, uint64_t wanted, uint64_t random) const;

 private:
  struct Term {
    Op op = Op::nop;  // A nop is an input, whose key is the bits of the first operand.
    std::array<Cell, 3> operands;
  };

  uint32_t add(const Term& term);

  std::vector<Term> terms_{1};  // The first stands for none.
};

}  // namespace satura::check
