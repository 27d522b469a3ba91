// The rules that a call's options ask for.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "rules/rule_set.h"
#include "rules/rulebook.h"
#include "satura/optimizer.h"

namespace satura {

class ChosenRules {
 public:
  // Throws InvalidInput for a mistake in a file, an option that no rule names, or an unknown rule.
  explicit ChosenRules(const Options& options);

  Rulebook& rulebook() { return rulebook_; }
  // Of loading the rules, and of applying them so far.
  std::vector<std::string> warnings() const;
  void report_counts(Result& result) const;

 private:
  Rulebook load(const Options& options);

  std::unique_ptr<RuleSet> set_;  // None while the built-in tables will do.
  std::vector<std::string> skipped_;
  Rulebook rulebook_;
  std::optional<uint64_t> limit_;
};

// For the API, to which such a mistake is one of the options: it throws InvalidOptions.
ChosenRules choose_rules(const Options& options);

}  // namespace satura
