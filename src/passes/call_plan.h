// Who calls whom, and which calls are to be inlined.
#pragma once

#include <vector>

#include "ir/module.h"

namespace satura {

struct Callee {
  uint32_t call_count = 0;
  bool is_root = false;  // An entry point, an import, an export, or named by something other than a call.
  bool is_inlined = false;
  // In constructs: its deepest call, and its own code with all that is inlined into it.
  uint32_t call_depth = 0, depth = 0;
  // Pointer parameters through which nothing comes back, and which become values. A bit for each.
  uint64_t by_value = 0;

  bool takes_by_value(size_t parameter) const { return parameter < 64 && (by_value >> parameter & 1) != 0; }
};

using CallPlan = Table<FunctionId, Callee>;

// Removes the functions that no root reaches, and counts the calls of the rest.
CallPlan count_calls(Module& module);

// GLSL front ends pass every argument in a variable of its own. Finds those, for functions with several
// calls.
void find_copied_arguments(const Module& module, CallPlan& plan);

bool can_inline(const Function& function);
// Whether inlining it stays far from SPIR-V's limit on nesting. Its callees must have been decided.
bool fits_into_callers(const Module& module, FunctionId id, CallPlan& plan);
bool has_calls_to_inline(const Function& function, const CallPlan& plan);

enum class Inlining : uint8_t { for_size, for_speed, for_top_speed, nearly_always, always };

// For a function that has been simplified.
bool is_worth_inlining(const Module& module, FunctionId id, const CallPlan& plan, Inlining goal);

}  // namespace satura
