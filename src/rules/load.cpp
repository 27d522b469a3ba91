// Loads a user's file, in either notation. The generator of the built-in tables needs none of this.
#include <algorithm>

#include "rules/nir/ops.h"
#include "rules/nir/translate.h"
#include "rules/rule_set.h"
#include "rules/syntax.h"

namespace satura {

std::vector<std::string> RuleSet::load(std::string_view file_name, std::string_view text) {
  if (file_name.ends_with(".py")) return load_nir(RuleSource(file_name, text));
  load_rules(file_name, text);
  return {};
}

std::vector<std::string> RuleSet::load_nir(const RuleSource& file) {
  std::vector<RuleDefinition> definitions = standard_definitions();
  parse_rule_file(RuleSource("nir", nir_definitions()), definitions);

  std::vector<std::string> messages;
  const std::vector<PythonEntry> entries = python_entries(file);
  if (entries.empty()) messages.push_back(format("{}: no list in it holds a rule", file.file_name()));
  for (const PythonEntry& entry : entries) {
    const std::string place = format("{}:{}", file.file_name(), entry.line);
    std::string name = place;
    for (int twin = 2; strings_.contains(name); ++twin) name = format("{}.{}", place, twin);

    const size_t size = rules_.size();
    std::string cause = entry.obstacle;
    try {
      for (const std::string& text :
           cause.empty() ? translate_nir(entry.tuple) : std::vector<std::string>()) {
        const RuleSource source(place, text);
        for (const RuleSyntax& syntax : parse_rule_file(source, definitions)) add(source, syntax, name);
      }
    } catch (const Unsupported& error) {
      cause = error.what();
    } catch (const InvalidRule& error) {
      cause = error.cause;
    }
    if (rules_.size() == size) messages.push_back(format("{}: entry skipped: {}", place, cause));
  }
  build_index();
  return messages;
}

}  // namespace satura
