// The instructions whose result depends on which invocations run them together.
#pragma once

#include <span>
#include <vector>

#include "check/inputs.h"
#include "ir/module.h"

namespace satura::check {

// They are a quad and a subgroup at once.
constexpr uint32_t kInvocationsTogether = 4;

bool takes_derivatives(const FormInfo& form);
inline bool needs_neighbours(const FormInfo& form) {
  return (form.effects.has(effect::kConvergent) && !form.effects.has_any(effect::kObservable)) ||
         takes_derivatives(form);
}
// Whether one invocation alone could miss a difference.
bool needs_neighbours(const Module& module);

// The operands of each invocation that takes part in a subgroup operation.
struct Tangle {
  uint32_t mask = 0;
  std::vector<std::vector<Cell>> operands;
};

// Votes, elections and broadcasts steer loops, so they are computed. Any other is an unknown function of the
// whole tangle. The cells of `result` bring their sorts.
void run_subgroup_operation(const Module& module, const FormInfo& form, const Inputs& inputs,
                            const Tangle& tangle, uint32_t invocation, std::span<Cell> result);

}  // namespace satura::check
