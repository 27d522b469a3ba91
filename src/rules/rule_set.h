// Rules parsed from text.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "rules/rule.h"

namespace satura {

class RuleSet {
 public:
  RuleSet() { build_index(); }
  RuleSet(const RuleSet&) = delete;
  RuleSet& operator=(const RuleSet&) = delete;

  // Adds the rules of one file. A mistake throws InvalidInput, which gives FILE:LINE:COLUMN.
  void load(std::string_view file_name, std::string_view text);

  // Valid until the next `load`.
  RuleTables tables() const { return {rules_, terms_, index_, bucket_starts_}; }

 private:
  void build_index();

  std::set<std::string> names_;
  std::vector<Rule> rules_;
  std::vector<Term> terms_;
  std::vector<IndexEntry> index_;
  std::vector<uint32_t> bucket_starts_;
};

}  // namespace satura
