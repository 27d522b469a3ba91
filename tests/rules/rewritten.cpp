#include "tests/rules/rewritten.h"

#include <algorithm>

#include "api/pipeline.h"
#include "ir/type_name.h"
#include "rules/rule_set.h"
#include "support/format.h"
#include "text/parser.h"
#include "text/printer.h"

namespace satura::test {

Rewritten rewritten(std::string_view file_name, std::string_view rules, std::string_view parameters,
                    std::string_view lines, const std::vector<std::string>& options) {
  std::string body(lines);
  std::ranges::replace(body, ';', '\n');
  // The last instruction before the return gives the function its type.
  const Module draft = parse_module(format("fn @f({}) {{\n{}\n}}", parameters, body));
  const Body& code = draft.functions[FunctionId(0)].body;
  const std::string type = numeric_type_name(draft.types, code[Value(code.size() - 2)].type);
  Module module = parse_module(format("fn @f({}) -> {} {{\n{}\nreturn %r\n}}", parameters, type, body));

  RuleSet set;
  Rewritten result{.warnings = set.load(file_name, rules)};
  set.set_options(options);
  Rulebook rulebook(set.tables(), set.tables().rules.size());
  run_pipeline(module, {.level = Level::simplify, .verify_each_pass = true, .rules = &rulebook});
  result.text = print_module(module);
  for (const auto& [name, count] : rulebook.counts()) result.counts.emplace_back(name, count);
  result.warnings.insert(result.warnings.end(), rulebook.warnings().begin(), rulebook.warnings().end());
  return result;
}

}  // namespace satura::test
