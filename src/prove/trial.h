// Runs an instance of a rule on plain values, with the interpreter's arithmetic.
#pragma once

#include <map>
#include <random>
#include <string>
#include <vector>

#include "eval/cell.h"
#include "prove/instance.h"

namespace satura {

using Cells = std::vector<Cell>;
// A value for each input. An answer that it lacks is the best that an analysis could give.
using Assignment = std::map<Value, Cells>;

Cell known_cell(const TypeInfo& type, uint64_t bits);

struct Trial {
  bool fires = false;          // And the pattern is defined.
  std::string counterexample;  // Empty if the replacement may stand for the pattern.
  Table<Value, Cells> values;
};

Trial run_trial(const Module& module, const Instance& instance, const Assignment& assignment);
// For a rule that holds over the reals, which have no NaN, no infinity and one zero. The replacement may
// round differently, but must treat those as the pattern does, unless the rule names that freedom too.
Trial run_trial_of_special_values(const Module& module, const Instance& instance,
                                  const Assignment& assignment);

// Edge values, small numbers, and near relatives of the values drawn before, which conditions often ask for.
class Sampler {
 public:
  Assignment draw(const Module& module, const Instance& instance);
  // Each float is a NaN, an infinity, a zero or a small number that is seldom rounded.
  Assignment draw_special_values(const Module& module, const Instance& instance);

 private:
  uint64_t integer(uint32_t bits);
  double real();

  std::mt19937_64 random_;
  std::vector<uint64_t> integers_;
  std::vector<double> reals_;
};

}  // namespace satura
