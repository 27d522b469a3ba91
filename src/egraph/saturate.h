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

struct SaturateOptions {
  Goal goal = Goal::speed;
  bool is_thorough = false;  // The same search with a larger budget.
  // Told the rule or generator behind each alternative that is taken.
  std::function<void(std::string_view source)> on_taken;
};

void saturate(Module& module, FunctionId function, Rulebook& rules, const SaturateOptions& options = {});

}  // namespace satura
