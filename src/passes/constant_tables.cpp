#include "passes/constant_tables.h"

#include <algorithm>
#include <map>

#include "analysis/variable_uses.h"
#include "ir/cloner.h"
#include "ir/opaque_types.h"
#include "passes/table_contents.h"

namespace satura {
namespace {

bool is_local_data(const Module& module, const Inst& root) {
  return root.op == Op::variable && is_plain_data(module.types, module.types[root.type].element);
}

Global contents_of(Module& module, const Body& body, const VariableUses& uses) {
  const Inst& variable = body[uses.root];
  TableContents table(module, module.types[variable.type].element);
  if (variable.arg_count != 0) {
    const Inst& first = body[variable.arg(0)];
    if (first.op != Op::constant || !table.add_first_value(first.global())) return {};
  }
  const bool is_table =
      std::ranges::all_of(uses.stores, [&](Value store) { return table.add_store(body, store); });
  return is_table ? table.finish() : Global();
}

}  // namespace

bool make_constant_tables(Module& module, Function& function) {
  Body& old = function.body;
  Value first_marker(0);
  while (first_marker != old.values().past() && !is_marker(old[first_marker].op))
    first_marker = first_marker.next();

  std::map<Global, Values> tables;
  bool has_work = false;
  for (const VariableUses& uses : find_variable_uses(module, old, is_local_data)) {
    const Global contents = uses.escapes ? Global() : contents_of(module, old, uses);
    if (!contents) continue;
    for (const Value store : uses.stores) old.edit(store) = {};
    for (const Value load : uses.loads) has_work |= fold_table_load(module, old, load, contents);
    tables[contents].push_back(uses.root);
    has_work |= !uses.stores.empty() || uses.root > first_marker || tables[contents].size() > 1;
  }
  if (!has_work) return false;

  Body body(old.size());
  Cloner cloner(old, body);
  for (const Value param : old.parameters()) cloner.copy(param);
  for (const auto& [contents, variables] : tables) {
    Inst variable = old[variables[0]];
    for (const Value other : variables) variable.flags = stricter(variable.flags, old[other].flags);
    const Value table = body.add(variable, {add_constant(module, body, contents)});
    for (const Value replaced : variables) cloner.bind(replaced, table);
  }
  for (const Value value : old.values()) {
    if (!cloner.has_copy(value)) cloner.copy(value);
  }
  function.body = std::move(body);
  return true;
}

}  // namespace satura
