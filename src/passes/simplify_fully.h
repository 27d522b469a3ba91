// Runs the walk and the passes that rearrange a function in turn, for as long as they give each other work.
#pragma once

#include <functional>
#include <string_view>

#include "ir/module.h"
#include "passes/unroll_loops.h"
#include "passes/walk/options.h"
#include "rules/rulebook.h"

namespace satura {

struct Rounds {
  Rulebook* rules;
  WalkOptions walk;
  Unrolling* unrolling;
  // Called with the name of each pass that has changed the function.
  std::function<void(std::string_view pass)> after_pass;
};

void simplify_fully(Module& module, Function& function, const Rounds& rounds);

}  // namespace satura
