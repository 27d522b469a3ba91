// How far the search goes. Budgets count work, never time, so the result is the same on every machine.
#pragma once

#include <algorithm>
#include <cstdint>

namespace satura {

struct Budget {
  uint32_t rounds;           // Of exploring and extracting. One that changes nothing is the last.
  uint32_t nodes_per_value;  // New nodes for each arithmetic instruction.
  uint32_t generations;      // How often rules are matched on what rules and generators made.
  uint32_t most_terms;       // In a flattened sum.
  uint32_t shared_levels;    // Of values with several users, that a polynomial may take apart.
  bool regroups_subtrees;    // Not only whole trees.
  uint32_t lookahead;        // Levels of new classes that are improved before a move is judged.
  uint32_t sweeps;           // Of the extractor over all classes.
  uint32_t steps_per_node;   // Reference counts that the extractor may change.
};

constexpr Budget kUsualBudget{.rounds = 1,
                              .nodes_per_value = 16,
                              .generations = 0,
                              .most_terms = 24,
                              .shared_levels = 3,
                              .regroups_subtrees = false,
                              .lookahead = 1,
                              .sweeps = 1,
                              .steps_per_node = 256};
constexpr Budget kThoroughBudget{.rounds = 4,
                                 .nodes_per_value = 64,
                                 .generations = 1,
                                 .most_terms = 24,
                                 .shared_levels = 3,
                                 .regroups_subtrees = true,
                                 .lookahead = 2,
                                 .sweeps = 3,
                                 .steps_per_node = 1024};

// A function of many instructions gets fewer rounds, so that no search takes many seconds.
constexpr uint32_t rounds_for(const Budget& budget, uint32_t instructions) {
  constexpr uint32_t kMostInstructionsInAll = 1 << 15;
  return std::clamp(kMostInstructionsInAll / (instructions + 1), 1U, budget.rounds);
}

}  // namespace satura
