// Tests whether one module may stand in for another: compares their interfaces, and runs both on the same
// inputs.
//
// Where the original is undefined, anything goes. Floats must have the same bits, except that an
// instruction with float freedoms may be off by the rounding errors of any order of evaluation.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "check/coverage.h"
#include "check/program.h"
#include "ir/module.h"

namespace satura::check {

struct CompareOptions {
  uint32_t runs = 64;         // On random inputs.
  uint32_t guided_runs = 16;  // At most, on inputs that are drawn from the code.
  uint64_t first_seed = 0;
  uint64_t most_steps = 200'000;      // For a run of the original, beyond a few for each instruction.
  uint64_t step_budget = UINT64_MAX;  // For each kind of run from one entry point.
  // While code is missed, the search starts anew up to this often, with other seeds and twice the steps.
  uint32_t extra_rounds = 0;
  Placement placement = Placement::floating;
  // Where worst-case bounds leave a disagreement open, noise.h decides. That is sharper, and an estimate.
  bool estimates_rounding = false;
};

struct Comparison {
  std::string difference;  // The first one, with its inputs. Empty if none was found.
  uint32_t runs = 0;
  // The others prove nothing: the original was undefined, took an open path or did not finish.
  uint32_t conclusive_runs = 0;
  std::string last_obstacle;
  std::vector<std::string> unsettled;  // Why an entry point has no verdict.
  Reach original, changed;             // By conclusive runs.
};

// Runs each entry point of the original, or each function if it has none.
Comparison compare_modules(const Module& original, const Module& changed, const CompareOptions& options = {});

}  // namespace satura::check
