// The rules that one run of the optimizer applies, and what came of each.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "rules/rule.h"

namespace satura {

class Rulebook {
 public:
  // The first `user_rules` of the tables are the user's.
  explicit Rulebook(const RuleTables& tables = builtin_rules(), size_t user_rules = 0)
      : tables_(tables),
        user_rules_(user_rules),
        counts_(tables.rules.size()),
        is_refused_(tables.rules.size()) {}

  const RuleTables& tables() const { return tables_; }
  bool is_built_in(const Rule& rule) const { return index_of(rule) >= user_rules_; }

  // `build_replacement` asks before each rewrite of either tier, and counts those that it makes.
  bool allows(const Rule& rule) const { return !is_refused_[index_of(rule)]; }
  void count(const Rule& rule) { ++counts_[index_of(rule)]; }
  // By name, the most frequent first. A family counts as one rule.
  std::vector<std::pair<std::string_view, uint64_t>> counts() const;

  // From now on, with all its family.
  void refuse(std::string_view name);
  // Takes the rules that were nested in each other when the budget ran out. Those of the user's that come
  // more than once are refused, with a warning. Returns whether there were any.
  bool retire_loop(std::span<const Rule* const> nested);
  const std::vector<std::string>& warnings() const { return warnings_; }

  // What builders apply.
  RuleKind applied_kind = RuleKind::simplification;

 private:
  size_t index_of(const Rule& rule) const { return static_cast<size_t>(&rule - tables_.rules.data()); }

  RuleTables tables_;
  size_t user_rules_;
  std::vector<uint32_t> counts_;
  std::vector<bool> is_refused_;
  std::vector<std::string> warnings_;
};

}  // namespace satura
