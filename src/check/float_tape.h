// The float arithmetic of one run, as scalar steps. A dot product is its products and sums here, so whoever
// reads the tape sees into every instruction, and can replay a part of it without the interpreter.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "eval/numbers.h"

namespace satura::check {

// The optimizer's one assumption: in a chain of three or more 32-bit factors, each is zero or within two to
// the power of plus or minus this.
constexpr int kAssumedExponent = 20;

// The index of a step, as in `Cell::term`. Zero stands for none.
using Term = uint32_t;

struct FloatStep {
  // `param` is an input, and `carried` any other value that replaying leaves as it is. `flt` and `fle` are
  // ordered comparisons and `feq` is any other, and their value is the difference of their sides.
  Op op = Op::constant;
  bool varies = false;      // With the inputs.
  bool decides = false;     // It may act on a result by another way than later steps, as through a branch.
  bool is_settled = false;  // As by a rounding or a hash: its value at its own width is the reference too.
  FloatFormat format;
  Term left = 0, right = 0;
  double value = 0, wide = 0;  // At its own width, and at 64 bits.
  const Inst* inst = nullptr;
};

inline bool is_rounding(Op op) { return op >= Op::ffloor && op <= Op::fround_even; }

// The result of a step before it is rounded, with a GPU's NaN outside the op's domain.
double apply(Op op, double left, double right);

struct FloatTape {
  struct Input {
    uint64_t key = 0;
    Term term = 0;
  };

  // The steps that `roots` follow from, in order, and they themselves.
  std::vector<Term> cone(std::span<const Term> roots) const;
  // The same for a result, with all that may have decided its path.
  std::vector<Term> sources(Term result) const;
  // Computes the steps again from the inputs in `values`, which is indexed by term.
  void replay(std::span<const Term> terms, std::vector<double>& values) const;
  std::vector<double> values() const;

  // Whether one of the steps ends a chain of factors that breaks the assumption.
  bool breaks_assumption(std::span<const Term> terms) const;
  // Whether one of them is a 32-bit product that overflowed or underflowed.
  bool has_product_out_of_range(std::span<const Term> terms) const;

  std::vector<FloatStep> steps{1};
  std::vector<Input> inputs;
};

}  // namespace satura::check
