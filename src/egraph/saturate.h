// Replaces the arithmetic of a simplified function by the cheapest equal form that a bounded search finds.
// docs/saturation.md describes the search.
#pragma once

#include <functional>
#include <string_view>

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
  bool is_thorough = false;  // The same search with a larger budget.
  // Asked before each alternative enters the e-graph, with the rule or generator that made it.
  std::function<bool(std::string_view source)> admits;
  // Told the same of each one that is taken.
  std::function<void(std::string_view source)> on_taken;
  // Sees each e-graph and the choices in it, before they are written back.
  std::function<void(const Search& search)> on_search;
};

void saturate(Module& module, FunctionId function, Rulebook& rules, const SaturateOptions& options = {});

// What the model makes of a function's arithmetic as it stands, in instructions.
struct Estimate {
  double machine = 0, spirv = 0;
};
Estimate estimate_cost(Module& module, FunctionId function);

}  // namespace satura
