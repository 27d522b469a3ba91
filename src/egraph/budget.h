// How far the search goes. Budgets count work, never time, so the result is the same on every machine.
#pragma once

#include <cstdint>

namespace satura {

// For one round of exploring and extracting.
struct Budget {
  uint32_t nodes_per_value;    // New nodes for each arithmetic instruction.
  uint32_t visits_per_value;   // Forms that matching and rebuilding may look at.
  uint32_t generator_depth;    // How often generators run on what rules and generators made.
  uint32_t shared_levels;      // Of values with several users, that a polynomial may take apart.
  bool regroups_subtrees;      // Not only whole trees.
  uint32_t lookahead;          // Levels of new classes that are improved before a move is judged.
  uint32_t sweeps;             // Of the extractor over all classes.
  uint32_t steps_per_node;     // Reference counts that the extractor may change.
  uint32_t instruction_price;  // Of a SPIR-V instruction, in the units of cost/figures.h.
};

constexpr Budget kUsualBudget{.nodes_per_value = 16,
                              .visits_per_value = 2048,
                              .generator_depth = 0,
                              .shared_levels = 3,
                              .regroups_subtrees = false,
                              .lookahead = 1,
                              .sweeps = 1,
                              .steps_per_node = 256,
                              .instruction_price = 6};
constexpr Budget kThoroughBudget{.nodes_per_value = 64,
                                 .visits_per_value = 16384,
                                 .generator_depth = 1,
                                 .shared_levels = 3,
                                 .regroups_subtrees = true,
                                 .lookahead = 2,
                                 .sweeps = 3,
                                 .steps_per_node = 1024,
                                 .instruction_price = 2};

// The most rounds with each budget. Every search runs the same rounds in the same order, and a later one
// counts only if it lowers the cost, so more rounds never give a costlier result.
struct Effort {
  uint32_t usual_rounds = 0, thorough_rounds = 0;
};
constexpr Effort kUsualEffort{8, 0}, kThoroughEffort{8, 6};

}  // namespace satura
