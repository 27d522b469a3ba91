#include "rules/rulebook.h"

#include <algorithm>

#include "support/format.h"

namespace satura {

std::vector<std::pair<std::string_view, uint64_t>> Rulebook::counts() const {
  std::vector<std::pair<std::string_view, uint64_t>> sorted(counts_.begin(), counts_.end());
  std::ranges::stable_sort(sorted, std::greater(), &std::pair<std::string_view, uint64_t>::second);
  return sorted;
}

Rulebook Rulebook::afresh() const {
  Rulebook rules(tables_, user_rules_);
  rules.is_refused_ = is_refused_;
  rules.refused_names_ = refused_names_;
  return rules;
}

bool Rulebook::take(std::string_view name) {
  if (made_ == limit_) return false;
  if (++made_ == limit_)
    warnings_.push_back(format("rewrite {}, the last within the limit, is {}", made_, name));
  return true;
}

bool Rulebook::count(const Rule& rule) {
  if (!take(rule.name)) return false;
  ++counts_[rule.name];
  return true;
}

bool Rulebook::admit_generated(std::string_view generator) {
  return std::ranges::count(refused_names_, generator) == 0 && take(generator);
}

bool Rulebook::refuse(std::string_view name) {
  refused_names_.emplace_back(name);
  bool is_known = false;
  for (const Rule& rule : tables_.rules) {
    if (rule.name == name) is_refused_[index_of(rule)] = is_known = true;
  }
  return is_known;
}

void Rulebook::refuse_all_but(std::span<const std::string_view> names) {
  for (const Rule& rule : tables_.rules) {
    if (std::ranges::count(names, rule.name) == 0) is_refused_[index_of(rule)] = true;
  }
}

bool Rulebook::retire_loop(std::span<const Rule* const> nested) {
  std::string names;
  bool has_retired = false;
  for (auto rule = nested.begin(); rule != nested.end(); ++rule) {
    if (std::count(rule + 1, nested.end(), *rule) != 1) continue;
    names += format("{}'{}'", names.empty() ? "" : ", ", (*rule)->name);
    if (is_built_in(**rule) || !allows(**rule)) continue;
    refuse((*rule)->name);
    has_retired = true;
  }
  if (has_retired) {
    warnings_.push_back(
        format("rules loop: {}; those that are not built in were switched off for this module", names));
  }
  return has_retired;
}

}  // namespace satura
