// Searches for inputs on which a changed module has lost what the original's floats got right.
//
// Damage is a result that was accurate on an input and on its neighbours a few ulps away, and is now not
// finite or over 1% off. The reference is the original at 64 bits, as device.h describes. A colour is
// measured against the larger of 1 and its value. An integer, or the order of effects, is accurate only if it
// is the same.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "check/program.h"

namespace satura::check {

enum class Harm : uint8_t {
  damage,
  // The rest fall outside that definition, or inside an exception to it.
  lost_guard,  // It is no longer finite. The original is accurate on the input, and only finite on its
               // neighbours.
  tie,         // The original gives it too, if comparisons within a few ulps of a tie fall the other way.
  zero_sign,   // The two agree if every zero is +0.
  excused,     // A product left its range, where the original's factors break `kAssumedExponent`.
};
constexpr std::array<std::string_view, 5> kHarmNames = {"damage", "lost guard", "tie", "zero sign",
                                                        "excused"};

struct DamageReport {
  struct Findings {
    uint32_t runs = 0;
    std::string first;  // With the three values, and the inputs.
  };

  Findings& operator[](Harm harm) { return findings[static_cast<size_t>(harm)]; }
  const Findings& operator[](Harm harm) const { return findings[static_cast<size_t>(harm)]; }

  std::array<Findings, kHarmNames.size()> findings;
  uint32_t runs = 0;  // Those that could be compared. The search ends at the first damage.
};

struct DamageOptions {
  uint32_t runs_per_target = 32;  // A target is a float instruction.
  uint32_t least_runs = 400;      // From an entry point that has any.
  // For each entry point, in steps of the original's runs. Looking into a disagreement may take as many
  // again.
  uint64_t step_budget = 400'000;
  uint64_t most_steps = 100'000;  // For a run of the original.
  uint64_t seed = 0;
  // Any change before a jump, such as a `floor`, moves it by an ulp, which aimed inputs show. Without this,
  // only ordinary inputs can show that a rounding has changed, or give a result that the original has on a
  // neighbour.
  bool aims_at_jumps = true;
  Placement placement = Placement::floating;
};

// One report for each changed module. They share the runs of the original, whose entry points they must have.
std::vector<DamageReport> search_for_damage(const Module& original, std::span<const Module* const> changed,
                                            const DamageOptions& options = {});

}  // namespace satura::check
