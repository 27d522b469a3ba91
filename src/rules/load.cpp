// Loads a user's file, in either notation. The generator of the built-in tables needs none of this.
#include <map>

#include "rules/nir/compare_sides.h"
#include "rules/nir/ops.h"
#include "rules/nir/python.h"
#include "rules/nir/translate.h"
#include "rules/rule_set.h"
#include "rules/syntax.h"
#include "support/printable.h"

namespace satura {

std::vector<std::string> RuleSet::load(std::string_view file_name, std::string_view text) {
  if (file_name.ends_with(".py") || file_name.ends_with(".PY")) return load_nir(RuleSource(file_name, text));
  load_rules(file_name, text);
  return {};
}

std::string RuleSet::add_nir_entry(const PythonValue& tuple, std::string_view place, std::string_view name,
                                   std::vector<RuleDefinition>& definitions) {
  std::string cause;
  try {
    for (const std::string& text : translate_nir(tuple)) {
      const RuleSource source(place, text);
      for (RuleSyntax& syntax : parse_rule_file(source, definitions)) {
        syntax.rule.is_from_nir = true;
        syntax.rule.may_be_less_defined = may_be_less_defined(syntax);
        if (cause = why_it_never_fires(syntax); cause.empty()) add(source, syntax, name);
      }
    }
  } catch (const Unsupported& error) {
    cause = error.what();
  } catch (const InvalidRule& error) {
    cause = error.cause;
  }
  return cause;
}

std::vector<std::string> RuleSet::load_nir(const RuleSource& file) {
  std::vector<RuleDefinition> definitions = standard_definitions();
  parse_rule_file(RuleSource("nir", nir_definitions()), definitions);

  std::vector<std::string> messages;
  const std::string file_name = printable(file.file_name());
  const std::vector<PythonEntry> entries = python_entries(file);
  if (entries.empty()) messages.push_back(format("{}: no list in it holds a rule", file_name));
  std::map<size_t, size_t> entries_on_line;
  for (const PythonEntry& entry : entries) {
    const std::string place = format("{}:{}", file_name, entry.line);
    std::string name = place;
    for (size_t& twins = entries_on_line[entry.line]; strings_.contains(name);)
      name = format("{}.{}", place, ++twins + 1);

    const size_t size = rules_.size();
    std::string cause = entry.obstacle;
    for (const PythonValue& tuple : cause.empty() ? entry.tuples : std::vector<PythonValue>()) {
      const size_t before = rules_.size();
      std::string fault = add_nir_entry(tuple, place, name, definitions);
      if (rules_.size() == before) cause = std::move(fault);
    }
    if (!cause.empty())
      messages.push_back(format("{}: entry skipped{}: {}", place, rules_.size() == size ? "" : " in part",
                                printable(cause)));
  }
  build_index();
  return messages;
}

}  // namespace satura
