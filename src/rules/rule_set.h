// Rules parsed from text.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "rules/rule.h"

namespace satura {

class RuleSource;
struct PythonValue;
struct RuleDefinition;
struct RuleSyntax;

class RuleSet {
 public:
  RuleSet() { build_index(); }
  RuleSet(const RuleSet&) = delete;
  RuleSet& operator=(const RuleSet&) = delete;

  // Adds the rules of one file. A mistake throws InvalidInput, which gives FILE:LINE:COLUMN. A file named
  // `*.py` is in NIR's notation, and a message comes back for each entry of it that is skipped.
  std::vector<std::string> load(std::string_view file_name, std::string_view text);
  // Whatever its name, the file is in satura's notation.
  void load_rules(std::string_view file_name, std::string_view text);
  // Their names must outlive the set.
  void append(const RuleTables& others);

  // Those that some rule names.
  std::set<std::string_view> known_options() const;
  // Turns these on, and all others off.
  void set_options(std::span<const std::string> options);

  // Valid until the set changes.
  RuleTables tables() const { return {rules_, terms_, index_, bucket_starts_, pattern_depth_}; }

 private:
  std::vector<std::string> load_nir(const RuleSource& file);
  // Returns why it has added no rule, if it has not.
  std::string add_nir_entry(const PythonValue& tuple, std::string_view place, std::string_view name,
                            std::vector<RuleDefinition>& definitions);
  void add(const RuleSource& source, const RuleSyntax& syntax, std::string_view name);
  void build_index();

  std::set<std::string, std::less<>> strings_;  // That the rules point to.
  std::vector<std::string> options_;
  std::vector<Rule> rules_;
  std::vector<Term> terms_;
  std::vector<IndexEntry> index_;
  std::vector<uint32_t> bucket_starts_;
  uint8_t pattern_depth_ = 0;
};

}  // namespace satura
