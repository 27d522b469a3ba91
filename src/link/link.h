// Optimizes across the stages of a pipeline. docs/linking.md says what changes and what stays.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "link/boundary.h"

namespace satura::linker {

// One lane of an output of the input, and what became of it.
struct LaneHistory {
  uint32_t stage = 0, varying = 0;
  std::string name;
  VaryingSlot slot;
  uint32_t width = 1;
  Fate::Kind fate = Fate::live;
  VaryingSlot now;  // Of a lane that is live, or of the one that it repeats.
};

struct LinkOptions {
  bool packs = true;
  // Folds what the linker has left in a stage, by its position. Moves alone give the float rules nothing new.
  std::function<void(size_t stage, bool has_only_moves)> simplify;
};

// The stages are in order, and have been simplified. Throws as Boundary does.
std::vector<LaneHistory> link_stages(std::span<const Stage> stages, const LinkOptions& options);

}  // namespace satura::linker
