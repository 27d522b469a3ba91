// Judges whether changed modules are damaged on one set of inputs, by the definition in damage.h.
//
// Most runs agree at their own widths, and cost no more. Only a disagreement pays for the reference, and only
// an original that is accurate there pays for the neighbours.
#pragma once

#include <string>
#include <vector>

#include "check/damage.h"
#include "check/device.h"
#include "check/interpreter.h"

namespace satura::check {

// One invocation on a device.
struct Run {
  Device device;
  DrawnMemory drawn;
  Trace trace;
  uint64_t effects = 0;  // A hash of its events without their values, and of how it ended.
};

class Examiner {
 public:
  struct Contender {
    const Program& program;
    const Start& start;
    DamageReport& report;
  };

  Examiner(const std::string& name, const Program& original, const Start& start,
           std::vector<Contender> contenders, uint64_t most_steps);

  // The original, with its tape.
  Run record(const Inputs& inputs) { return run_original(inputs, Device({}, Device::recording)); }
  // Adds to the reports.
  void examine(const Inputs& inputs, Quirks quirks, bool counts_jumps);

  bool has_relaxed_values() const { return has_relaxed_values_; }
  // Whether steps are left, and a contender that is not known to be damaged.
  bool has_work(uint64_t step_budget) const;

 private:
  struct Suspect;
  struct Case;

  Run run_original(const Inputs& inputs, Device device, uint32_t pairing = 0);
  Run run_changed(const Contender& contender, const Inputs& inputs, Device device,
                  DrawnMemory drawn = {}) const;
  std::vector<Suspect> find_suspects(const Run& original, const Run& changed) const;
  bool agrees_in_another_pairing(const Inputs& inputs, Quirks quirks, const Contender& contender);
  void measure_original(Case& trial, Quirks quirks, uint32_t first, uint32_t last);
  bool rounds_otherwise(const Case& trial, const Suspect& suspect) const;
  bool is_tie(const Case& trial, const Suspect& suspect);
  Harm classify(const Case& trial, const Suspect& suspect);
  std::string describe_quirks(const Case& trial, const Suspect& suspect);
  std::string describe(const Case& trial, const Suspect& suspect);

  const std::string& name_;
  const Program& original_;
  const Start& start_;
  std::vector<Contender> contenders_;
  uint64_t most_steps_;
  bool has_relaxed_values_;
  uint64_t all_steps_ = 0, first_steps_ = 0;  // Of the original: in all runs, and in the first on each input.
};

}  // namespace satura::check
