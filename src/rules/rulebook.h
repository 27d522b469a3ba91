// The rules that one run of the optimizer applies, and what came of each.
#pragma once

#include <cstdint>
#include <map>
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
  // By name, the most frequent first. A family counts as one rule.
  std::vector<std::pair<std::string_view, uint64_t>> counts() const;

  // From now on, with all its family.
  // Takes a generator's name too. Returns whether a rule has the name.
  bool refuse(std::string_view name);
  void refuse_all_but(std::span<const std::string_view> names);
  // Of the rewrites in all. A warning names the last.
  void set_limit(uint64_t rewrites) { limit_ = rewrites; }
  uint64_t rewrites_made() const { return made_; }
  // The same rules, with nothing counted, no limit and no witness.
  Rulebook afresh() const;
  // Takes the rules that were nested in each other when the budget ran out. Those of the user's that come
  // more than once are refused, with a warning. Returns whether there were any.
  bool retire_loop(std::span<const Rule* const> nested);
  const std::vector<std::string>& warnings() const { return warnings_; }

  // What builders apply.
  RuleKind applied_kind = RuleKind::simplification;
  RewriteWitness* witness = nullptr;

 private:
  bool take(std::string_view name);
  size_t index_of(const Rule& rule) const { return static_cast<size_t>(&rule - tables_.rules.data()); }

  RuleTables tables_;
  size_t user_rules_;
  std::map<std::string_view, uint64_t> counts_;
  std::vector<bool> is_refused_;
  std::vector<std::string> refused_names_;
  uint64_t made_ = 0, limit_ = UINT64_MAX;
  std::vector<std::string> warnings_;
};

}  // namespace satura
