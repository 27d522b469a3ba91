// generate_rules OUTPUT RULE_FILE...: writes the tables of a RuleSet as C++ constants.
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include "rules/rule_set.h"
#include "support/error.h"

namespace satura {
namespace {

template <class Enum>
int number(Enum value) {
  return static_cast<int>(value);
}

std::string initializer(const Rule& rule) {
  return format(
      "{{\"{}\", \"{}\", \"{}\", RuleKind({}), {}, Flags({}), Keeps({}), Flags({}), Flags({}), {}, {}, {}, "
      "{}}}",
      rule.name, rule.options, rule.variables, number(rule.kind), rule.is_equality, rule.needs.bits(),
      number(rule.keeps), rule.root_tolerance.bits(), rule.operand_tolerance.bits(), rule.first_term,
      rule.pattern_size, rule.replacement, rule.condition);
}

std::string initializer(const Term& term) {
  return format(
      "{{Term::Kind({}), Op::{}, Builtin({}), {}, {{{}, {}, {}, {}}}, Sort({}), {}, {}, {}, {}, {:#x}}}",
      number(term.kind), info(term.op).name, number(term.builtin), term.arity, term.args[0], term.args[1],
      term.args[2], term.args[3], number(term.sort), term.bits, term.like, term.is_constant, term.count,
      term.literal);
}

std::string initializer(const IndexEntry& entry) {
  return format("{{{:#x}, {:#x}, {:#x}, {}, {{{}, {}, {}}}, {}}}", entry.operands, entry.grand_operands,
                entry.inner_ops, entry.rule, entry.operand_bits[0], entry.operand_bits[1],
                entry.operand_bits[2], entry.depth);
}

std::string initializer(uint32_t word) { return std::to_string(word); }

template <class T>
std::string table(std::string_view type, std::string_view name, std::span<const T> rows) {
  std::string text = format("constexpr std::array<{}, {}> {} = {{{{\n", type, rows.size(), name);
  for (const T& row : rows) text += format("    {},\n", initializer(row));
  return text + "}};\n";
}

void generate(const std::string& output, std::span<const std::string> inputs) {
  RuleSet rules;
  for (const std::string& path : inputs) {
    const std::ifstream file(path, std::ios::binary);
    if (!file) fail("cannot read {}", path);
    rules.load_rules(path, (std::ostringstream() << file.rdbuf()).str());
  }
  const RuleTables tables = rules.tables();
  std::ofstream file(output);
  file << table("Rule", "kRules", tables.rules) << table("Term", "kTerms", tables.terms)
       << table("IndexEntry", "kIndex", tables.index)
       << table("uint32_t", "kBucketStarts", tables.bucket_starts)
       << format("constexpr uint8_t kPatternDepth = {};\n", tables.pattern_depth);
  if (!file.flush()) fail("cannot write {}", output);
}

}  // namespace
}  // namespace satura

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.empty()) satura::fail("usage: generate_rules OUTPUT RULE_FILE...");
    satura::generate(arguments[0], std::span(arguments).subspan(1));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}
