// Asks Z3 whether a formula can be true, in the form that it is most likely to finish.
#pragma once

#include <z3++.h>

#include <optional>
#include <span>
#include <vector>

#include "prove/claim.h"

namespace satura {

struct Answer {
  z3::check_result result = z3::unknown;
  std::optional<z3::model> model;  // If it is satisfiable.
};

class Solver {
 public:
  Solver(z3::context& context, unsigned seconds) : context_(context), milliseconds_(seconds * 1000) {}

  // `formula` is one of the claim's.
  Answer decide(const z3::expr& formula, const Claim& claim);
  // With no help.
  Answer on_bits(const z3::expr& formula, unsigned work = 0);

 private:
  // A symbol, and the values that are worth a case each. All others share one more.
  struct Split {
    z3::expr symbol;
    std::vector<uint64_t> values;
  };

  std::vector<Split> splits_of(const z3::expr& formula, const Claim& claim);
  // It splits only if `work` is not enough without.
  Answer with_help(const z3::expr& formula, std::span<const Split> splits, unsigned work);
  Answer by_cases(const z3::expr& formula, std::span<const Split> splits);
  Answer on_reals(const z3::expr& formula);
  Answer check(const z3::tactic& tactic, const z3::expr& formula, unsigned work);

  z3::context& context_;
  unsigned milliseconds_;
};

}  // namespace satura
