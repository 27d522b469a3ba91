// Replaces the arithmetic of a simplified function by the cheapest equal form that a bounded search finds.
// docs/saturation.md describes the search.
#pragma once

#include <functional>

#include "egraph/budget.h"
#include "ir/module.h"
#include "rules/rulebook.h"

namespace satura {

enum class Goal : uint8_t {
  speed,  // Less work on a GPU, with a small price on each SPIR-V instruction.
  size,   // Fewer words, and no more instructions.
};

struct Search;

struct SaturateOptions {
  Goal goal = Goal::speed;
  Effort effort = kUsualEffort;
  bool checks_generators = false;  // Throws InternalError if a step of one is no identity.
  // Sees each e-graph and the choices in it, before they are written back.
  std::function<void(const Search& search)> on_search;
};

void saturate(Module& module, FunctionId function, Rulebook& rules, const SaturateOptions& options = {});

// What the model makes of a function's arithmetic as it stands, in instructions.
struct Estimate {
  double machine = 0, spirv = 0;
};
Estimate estimate_cost(Module& module, FunctionId function);
// What a search with this budget seeks to lower.
int64_t price_of(Module& module, Body& body, Goal goal, const Budget& budget);

}  // namespace satura
