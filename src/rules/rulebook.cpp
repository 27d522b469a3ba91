#include "rules/rulebook.h"

#include <algorithm>
#include <map>

#include "support/format.h"

namespace satura {

std::vector<std::pair<std::string_view, uint64_t>> Rulebook::counts() const {
  std::map<std::string_view, uint64_t> by_name;
  for (const Rule* rule : history_) ++by_name[rule->name];
  std::vector<std::pair<std::string_view, uint64_t>> sorted(by_name.begin(), by_name.end());
  std::ranges::stable_sort(sorted, std::greater(), &std::pair<std::string_view, uint64_t>::second);
  return sorted;
}

bool Rulebook::are_equalities_since(size_t first) const {
  return std::ranges::all_of(history().subspan(first), &Rule::is_equality);
}

bool Rulebook::take(std::string_view name) {
  if (made_ == limit_) return false;
  if (++made_ == limit_)
    warnings_.push_back(format("rewrite {}, the last within the limit, is {}", made_, name));
  return true;
}

bool Rulebook::count(const Rule& rule) {
  if (!take(rule.name)) return false;
  if (rule.may_be_less_defined && std::ranges::count(reported_, rule.name) == 0) {
    reported_.push_back(rule.name);
    warnings_.push_back(
        format("{}: this entry was applied, and SPIR-V may leave its result undefined where NIR does not; "
               "satura prove tells when",
               rule.name));
  }
  history_.push_back(&rule);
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
