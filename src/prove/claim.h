// States that an instance of a rule is a refinement, from the same meaning of each op that the folder uses.
#pragma once

#include <z3++.h>

#include <vector>

#include "prove/instance.h"
#include "prove/trial.h"

namespace satura {

struct Claim {
  // The symbols of one lane of a param.
  struct Unknown {
    Value param;
    z3::expr value, is_poison;
  };

  z3::expr condition;  // The rule's own.
  z3::expr applies;    // It fires, and some lane of the pattern is defined.
  z3::expr fails;      // It fires, and the replacement cannot stand for the pattern.
  bool is_over_reals = false;
  std::vector<Unknown> unknowns;
  // Symbols to split into cases, if the solver needs help.
  std::vector<z3::expr> shift_counts, integer_constants;
};

// What the pattern gives where a device has a choice, as for `fmin` of a NaN. A proof may take either.
enum class Choice : uint8_t { as_the_device, as_the_folder };

// Throws Unsupported if a rule that needs the inexact licence cannot be read over the reals.
Claim state_claim(z3::context& context, const Module& module, const Instance& instance, Choice choice);

Assignment read_model(const Module& module, const Instance& instance, const Claim& claim,
                      const z3::model& model);

}  // namespace satura
