// Runs two programs on one set of inputs, and judges what they did.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "check/difference.h"
#include "check/interpreter.h"

namespace satura::check {

// At most one of the strings is not empty.
struct Finding {
  std::string difference;  // It goes on from the name of the run: ": at event 1, ...".
  std::string obstacle;    // Why the run proves nothing.
  std::vector<Trace> original, changed;
};

class Trials {
 public:
  struct Contender {
    const Program& program;
    const Start& start;
  };

  Trials(Contender original, Contender changed, uint32_t invocations, bool estimates_rounding)
      : original_(original),
        changed_(changed),
        invocations_(invocations),
        estimates_rounding_(estimates_rounding) {}

  Finding run(const Inputs& inputs, uint64_t most_steps);
  // A difference that shows only where relaxed instructions compute in 16 bits, or nothing.
  std::string run_relaxed(const Inputs& inputs, uint64_t most_steps);

  uint64_t steps() const { return steps_; }  // Of all runs so far.
  bool has_too_many_pairings() const { return has_too_many_pairings_; }

 private:
  std::vector<Trace> run_original(const Inputs& inputs, RunOptions options);
  std::vector<Trace> run_changed(const Inputs& inputs, RunOptions options);
  Finding run_paired(const Inputs& inputs, const RunOptions& options);
  Finding try_pairings(const Inputs& inputs, RunOptions options);
  void weigh_against_noise(Inputs inputs, const RunOptions& options, Finding& finding);
  template <class Compare>
  std::string first_difference(const std::vector<Trace>& original, const std::vector<Trace>& changed,
                               Compare compare);
  std::string difference_of(const std::vector<Trace>& original, const std::vector<Trace>& changed,
                            Tolerance tolerance);

  Contender original_, changed_;
  uint32_t invocations_;
  bool estimates_rounding_;
  DrawnMemory drawn_;
  uint64_t steps_ = 0;
  bool has_too_many_pairings_ = false;
};

}  // namespace satura::check
