// What the execution of the changed module, which comes first, leaves for that of the original.
#pragma once

#include <array>
#include <set>
#include <string>
#include <vector>

#include "ir/module.h"
#include "refine/memory.h"
#include "refine/sweeper.h"

namespace satura::refine {

// A scalar of a variable, or of a loop's params.
struct Slot {
  auto operator<=>(const Slot&) const = default;

  uint32_t object = 0, cell = 0;
};

// What changes from one trip of a loop to the next.
struct LoopVariable {
  Slot slot;
  Lane first;
  Lane current;  // A symbol. After the loop, it is what the last trip began with.
  Lane next;
  Term probed;  // Like `next`, but with samples that do not depend on the module.
};

// A loop, by any one of its trips.
struct LoopSummary {
  Term marker;  // A symbol, older than those of its variables.
  Term parent;  // The marker of the loop around it.
  Cond entered, repeats, probed_repeats;
  std::vector<LoopVariable> variables;
  Hazards hazards;
};

struct Site {
  const Module* module = nullptr;
  FunctionId function;
  Value value;
};

struct Workspace {
  explicit Workspace(Budget& budget) : graph(budget) {}

  // "fmul at light.frag:12"
  std::string describe(const Site& site) const;
  // Why the prover's latest answer was no.
  std::string describe_obstacle() const;

  Graph graph;
  Prover prover{graph};
  Sweeper sweeper{graph, prover};
  Memory memory{graph};

  uint32_t most_trips = 0;  // Of a loop that is unrolled.
  bool is_all_exact = false;
  std::vector<std::string>
      shared_variables;  // The keys of the workgroup variables that the changed module reads.

  std::vector<LoopSummary> loops;
  std::set<Term> relaxed_results, full_results;
  // For each side's comparisons of floats, the outcome that a NaN shares. The reals cannot tell.
  std::array<std::set<Cond>, 2> nan_outcomes;
  std::map<Term, Site> sites;      // By the first term that each instruction made.
  std::set<uint32_t> trip_counts;  // Of the loops that have one.
  bool uses_reals = false, has_exact_floats = false;
};

}  // namespace satura::refine
