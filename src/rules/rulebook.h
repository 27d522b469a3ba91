// The rules that one run of the optimizer applies, and what came of each.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "rules/rule.h"

namespace satura {

class RewriteWitness;

class Rulebook {
 public:
  // The first `user_rules` of the tables are the user's.
  explicit Rulebook(const RuleTables& tables = builtin_rules(), size_t user_rules = 0)
      : tables_(tables), user_rules_(user_rules), is_refused_(tables.rules.size()) {}

  const RuleTables& tables() const { return tables_; }
  bool is_built_in(const Rule& rule) const { return index_of(rule) >= user_rules_; }

  // `build_replacement` asks before each rewrite of either tier, and counts those that it makes.
  bool allows(const Rule& rule) const { return !is_refused_[index_of(rule)] && made_ < limit_; }
  // False if the rewrites nested in this one have reached the limit.
  bool count(const Rule& rule);
  // Both at once, for an alternative from one of the e-graph's generators.
  bool admit_generated(std::string_view generator);
  // The rules that were counted, in order.
  std::span<const Rule* const> history() const { return history_; }
  bool are_equalities_since(size_t first) const;
  // By name, the most frequent first. A family counts as one rule.
  std::vector<std::pair<std::string_view, uint64_t>> counts() const;

  // From now on, with all its family.
  // Takes a generator's name too. Returns whether a rule has the name.
  bool refuse(std::string_view name);
  // Of the rewrites in all. A warning names the last.
  void set_limit(uint64_t rewrites) { limit_ = rewrites; }
  uint64_t rewrites_made() const { return made_; }
  // Takes the rules that were nested in each other when the budget ran out. Those of the user's that come
  // more than once are refused, with a warning. Returns whether there were any.
  bool retire_loop(std::span<const Rule* const> nested);
  const std::vector<std::string>& warnings() const { return warnings_; }

  // What builders apply.
  RuleKind applied_kind = RuleKind::simplification;
  RewriteWitness* witness = nullptr;
  // How the searches have ended.
  uint32_t saturated_functions = 0, spent_functions = 0;

 private:
  bool take(std::string_view name);
  size_t index_of(const Rule& rule) const { return static_cast<size_t>(&rule - tables_.rules.data()); }

  RuleTables tables_;
  size_t user_rules_;
  std::vector<const Rule*> history_;
  std::vector<bool> is_refused_;
  std::vector<std::string> refused_names_;
  std::vector<std::string_view> reported_;
  uint64_t made_ = 0, limit_ = UINT64_MAX;
  std::vector<std::string> warnings_;
};

}  // namespace satura
