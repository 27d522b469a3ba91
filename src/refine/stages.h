// Proves satura's own output. Where one proof from end to end is too hard, the optimizer runs again and
// leaves the module as SPIR-V after each stage. Those are only stepping stones: each step is proved like any
// other pair.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "refine/proof.h"
#include "satura/optimizer.h"

namespace satura::refine {

struct Stage {
  std::string name;
  std::vector<uint32_t> words;  // What it leaves.
};

// All but the last, which leaves the output.
std::vector<Stage> early_stages(std::span<const uint32_t> input, const Options& options);

// The obstacle names the first stage that has no proof.
Proof prove_stages(const Module& input, std::span<const Stage> stages);

// `output` is what `optimize` made of the input with these options.
Proof prove_output(std::span<const uint32_t> input, std::span<const uint32_t> output, const Options& options);

}  // namespace satura::refine
