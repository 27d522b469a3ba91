// An arithmetic op on lanes. Integers, and floats that have every freedom, get the formulas of
// eval/meaning.h. Any other float op is an unknown function of its operands' bits.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "ir/module.h"
#include "refine/prover.h"

namespace satura::refine {

using LaneList = std::vector<Lane>;

inline Format format_of(const TypeInfo& type) {
  return type.kind == TypeKind::pointer ? kAddress
         : type.sort == Sort::none      ? kToken
                                        : Format{type.sort, type.bits};
}

struct Argument {
  const TypeInfo* type = nullptr;
  std::span<const Lane> lanes;
};

struct Computed {
  LaneList lanes;
  std::vector<Doubt> traps;
};

class Arithmetic {
 public:
  // An exact op such as `x * 1` is left out if `may_skip` says so of its term. It may flush a denormal.
  Arithmetic(Graph& graph, Prover& prover, const Module& module, std::function<bool(Term)> may_skip)
      : graph_(graph), prover_(prover), module_(module), may_skip_(std::move(may_skip)) {}

  // Not for the ops that only pick lanes.
  Computed compute(Op op, Flags flags, const TypeInfo& type, std::span<const Argument> operands);

 private:
  void compute_part(Op op, Flags flags, const TypeInfo& type, std::span<const Argument> operands,
                    Computed& result);
  bool fold(Op op, Flags flags, const TypeInfo& type, std::span<const Argument> operands, LaneList& result);
  Term exactly(Op op, Flags flags, Format format, std::vector<Term> args, uint32_t lane);

  Graph& graph_;
  Prover& prover_;
  const Module& module_;
  std::function<bool(Term)> may_skip_;
};

}  // namespace satura::refine
