// Proves rules with Z3. docs/proofs.md says what a proof covers.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "rules/rule.h"

namespace satura {

// Ordered from best to worst.
enum class Verdict : uint8_t { exact, over_the_reals, unknown, refuted };

// Of a rule, or of a whole family.
struct Proof {
  std::string_view name;
  Verdict verdict = Verdict::exact;
  std::string detail;  // The counterexample, or what stood in the way.
  double seconds = 0;
};

struct ProofOptions {
  unsigned seconds = 60;  // For one question to the solver.
  // Called once a rule, by one thread at a time.
  std::function<void(const Proof&, size_t done, size_t total)> on_progress;
};

// Uses all cores. The proofs come in the order of the rules.
std::vector<Proof> prove_rules(const RuleTables& tables, const ProofOptions& options = {});

}  // namespace satura
