// A model of a GPU's scalar instructions, as any driver would leave them: constants folded, equal ones
// shared, and multiplications fused with additions.
#pragma once

#include <optional>

#include "egraph/cost/ledger.h"
#include "ir/ops.h"
#include "support/intern_table.h"

namespace satura {

class Machine {
 public:
  Machine(Ledger& ledger, size_t expected_size);

  // Whether the instructions that follow have several users, and so will hardly fuse.
  void set_shared(bool is_shared) { is_shared_ = is_shared; }

  StepId input(uint32_t loop_depth, bool is_uniform = false);
  StepId constant(double value);
  // Stands for its source until it is redirected.
  StepId wire(StepId source);
  std::optional<double> constant_of(StepId step) const;

  StepId negate(StepId a);
  StepId add(StepId a, StepId b);
  StepId subtract(StepId a, StepId b) { return add(a, negate(b)); }
  StepId multiply(StepId a, StepId b);
  StepId scale(StepId a, double factor) { return multiply(a, constant(factor)); }
  StepId add_integers(StepId a, StepId b);
  StepId shift_left(StepId a, StepId b);
  StepId reciprocal(StepId a);
  StepId saturate(StepId a);
  StepId transcendental(Op op, StepId a);
  // Any other instruction. `variant` tells apart those with the same op and operands.
  StepId other(Op op, uint32_t price, std::array<StepId, 4> operands, uint32_t variant = 0);

 private:
  struct Fact {
    Op op = Op::nop;
    uint8_t loop_depth = 0;
    bool is_uniform = false, is_shared = false;
    uint32_t variant = 0;
    double constant = 0;
  };

  StepId intern(Fact fact, Step step);
  StepId append(const Fact& fact, const Step& step);
  StepId through_wires(StepId step) const;
  bool is_literal(StepId step) const;
  int fitness_to_fuse(StepId step) const;

  Ledger& ledger_;
  Table<StepId, Fact> facts_;
  InternTable<StepId> interned_;
  bool is_shared_ = false;
};

}  // namespace satura
