// Proves that one module may stand in for another. docs/proofs.md says what that covers, and what it trusts.
#pragma once

#include <cstdint>
#include <string>

#include "ir/module.h"

namespace satura::refine {

struct Proof {
  bool is_proved = false;
  bool is_over_reals = false;  // Some floats have freedoms. Otherwise all agree on bits.
  std::string obstacle;        // Where it stopped.
  uint64_t steps = 0;
};

// Ten to twenty seconds' work.
constexpr uint64_t kUsualSteps = 400'000'000;

// Both are as the reader left them. The verdict depends on nothing but the arguments.
Proof prove_refinement(const Module& original, const Module& changed, uint64_t steps = kUsualSteps);

}  // namespace satura::refine
