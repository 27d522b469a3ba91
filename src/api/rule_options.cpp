#include "api/rule_options.h"

#include <algorithm>

#include "egraph/generate/generators.h"
#include "support/error.h"
#include "support/invalid_options.h"

namespace satura {

ChosenRules::ChosenRules(const Options& options) : rulebook_(load(options)), limit_(options.rewrite_limit) {
  for (const std::string& name : options.disabled_rules) {
    if (!rulebook_.refuse(name) && std::ranges::count(generator::kAll, name) == 0)
      fail("there is no rule {:?} to disable; --stats and satura explain give the names", name);
  }
  if (limit_) rulebook_.set_limit(*limit_);
}

Rulebook ChosenRules::load(const Options& options) {
  if (options.rules.empty() && options.target_options.empty()) return Rulebook();

  // The user's come first, so that they win.
  set_ = std::make_unique<RuleSet>();
  for (const RuleFile& file : options.rules) {
    for (std::string& message : set_->load(file.name, file.text)) skipped_.push_back(std::move(message));
  }
  const size_t user_rules = set_->tables().rules.size();
  set_->append(builtin_rules());

  const auto known = set_->known_options();
  for (const std::string& option : options.target_options) {
    if (known.contains(option)) continue;
    std::string names;
    for (const std::string_view name : known) names += format("{}{}", names.empty() ? "" : ", ", name);
    fail("no rule has the option '{}'; there are: {}", option, names);
  }
  set_->set_options(options.target_options);
  return Rulebook(set_->tables(), user_rules);
}

std::vector<std::string> ChosenRules::warnings() const {
  std::vector<std::string> all = skipped_;
  all.insert(all.end(), rulebook_.warnings().begin(), rulebook_.warnings().end());
  if (limit_ && rulebook_.rewrites_made() < *limit_)
    all.push_back(format("the limit was not reached: {} rewrites were made", rulebook_.rewrites_made()));
  return all;
}

void ChosenRules::report_counts(Result& result) const {
  for (const auto& [rule, count] : rulebook_.counts())
    result.rule_counts.push_back({std::string(rule), count});
  result.saturated_functions = rulebook_.saturated_functions;
  result.spent_functions = rulebook_.spent_functions;
}

ChosenRules choose_rules(const Options& options) {
  try {
    return ChosenRules(options);
  } catch (const InvalidInput& error) {
    throw InvalidOptions(error.what());
  }
}

}  // namespace satura
