// An arithmetic op on a solver's terms. Each lane is a term and a poison bit. An op whose error Vulkan only
// bounds is an unknown function on bits, and its defining formula over the reals.
#pragma once

#include <span>
#include <vector>

#include "ir/flags.h"
#include "prove/theory.h"

namespace satura {

struct SymbolicLane {
  z3::expr value, is_poison;
  // By float arithmetic on the device, which need not keep the payload of a NaN.
  z3::expr is_computed = value.ctx().bool_val(false);
};
using SymbolicLanes = std::vector<SymbolicLane>;

struct SymbolicOperand {
  const TypeInfo* type;
  SymbolicLanes lanes;
};

struct Role {
  Flags freedoms;  // A NaN or an infinity that these rule out is poison.
  bool is_folded =
      false;  // The optimizer computes it, correctly rounded, and a trap only makes it undefined.
  bool has_choice = false;  // Where devices may differ, it gives what the folder does.
};

struct SymbolicResult {
  SymbolicLanes lanes;
  z3::expr traps;
};

SymbolicResult evaluate_symbolic(Theory& theory, Op op, const TypeInfo& type,
                                 std::vector<SymbolicOperand> operands, Role role);

}  // namespace satura
