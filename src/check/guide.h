// Proposes inputs that random ones would miss, from what earlier runs decided.
//
// If a run tests `mode == 0x1234abcd` and fails, the next has the same inputs but for that mode. Arms that no
// run has entered come first. Then come both sides of each threshold and the threshold itself, each label of
// a switch, and the operands at which the changed module would be undefined.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <tuple>

#include "check/coverage.h"
#include "check/inputs.h"
#include "check/tape.h"
#include "check/trace.h"

namespace satura::check {

// Adds the constants of the module's comparisons and switches that the usual styles would seldom draw.
void add_compared_constants(const Module& module, Dictionary& dictionary);

class Guide {
 public:
  struct Run {
    const Inputs& inputs;  // With their tape.
    std::span<const Trace> traces;
    const Coverage& coverage;  // Of the program that ran.
    bool is_changed = false, is_conclusive = false;
  };

  explicit Guide(bool wants_edges) : wants_edges_(wants_edges) {}

  void learn(const Run& run);
  bool seeks_new_code() const { return !to_new_code_.empty(); }
  std::optional<Inputs> next();

 private:
  struct Arm {
    const Coverage* coverage = nullptr;
    FunctionId function;
    Value marker;
  };
  struct Proposal {
    Inputs inputs;
    Arm arm;
  };

  bool propose(const Run& run, const Cell& operand, uint64_t wanted, std::optional<Arm> arm);
  bool learn_branch(const Run& run, const Decision& decision, bool is_first);
  void avoid_zero_divisor(const Run& run, const Decision& decision);
  bool learn_threshold(const Run& run, const Decision& decision);

  // How many runs each decision has been varied from: by module, instruction, number and kind of run.
  std::map<std::tuple<bool, FunctionId, Value, uint32_t, uint8_t>, uint8_t> tries_;
  std::map<std::pair<FunctionId, Value>, uint8_t> repairs_;  // The same for the original's divisions by zero.
  std::deque<Proposal> to_new_code_;
  std::deque<Inputs> to_edges_;
  bool wants_edges_;  // Otherwise it only looks for new code.
  uint64_t proposals_ = 0;
};

}  // namespace satura::check
