#include "passes/module_variables.h"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/pointers.h"
#include "analysis/variable_uses.h"
#include "ir/opaque_types.h"
#include "passes/table_contents.h"

namespace satura {
namespace {

using Users = std::vector<std::pair<FunctionId, VariableUses>>;

bool is_hidden(const Module& module, const Inst& root) {
  return root.op == Op::global && is_own_memory(module, root) && !module.globals[root.global()].is_kept &&
         module.types[root.type].storage != spv::StorageClassOutput;
}

Global contents_of(Module& module, const GlobalInfo& variable, const Users& users) {
  const TypeInfo& pointer = module.types[variable.type];
  if (pointer.storage != spv::StorageClassPrivate || !is_plain_data(module.types, pointer.element)) return {};
  TableContents table(module, pointer.element);
  if (!variable.members.empty() && !table.add_first_value(variable.members[0])) return {};
  for (const auto& [id, uses] : users) {
    for (const Value store : uses.stores) {
      if (!table.add_store(module.functions[id].body, store)) return {};
    }
  }
  return table.finish();
}

}  // namespace

std::vector<FunctionId> simplify_module_variables(Module& module) {
  std::map<Global, Users> variables;
  for (const FunctionId id : module.functions.keys()) {
    const Body& body = module.functions[id].body;
    for (VariableUses& uses : find_variable_uses(module, body, is_hidden))
      variables[body[uses.root].global()].emplace_back(id, std::move(uses));
  }
  // A pointer to it may be another variable's first value.
  for (const Global global : module.globals.keys()) {
    if (module.globals[global].kind == GlobalKind::variable && !module.globals[global].members.empty())
      variables.erase(module.globals[global].members[0]);
  }

  std::set<FunctionId> changed;
  for (const auto& [variable, users] : variables) {
    const bool is_read =
        std::ranges::any_of(users, [](const auto& user) { return !user.second.loads.empty(); });
    const auto must_stay = [&](const auto& user) {
      const VariableUses& uses = user.second;
      return uses.escapes && (is_read || uses.escapes_otherwise || uses.published.empty());
    };
    if (std::ranges::any_of(users, must_stay)) continue;
    const Global contents = is_read ? contents_of(module, module.globals[variable], users) : Global();
    if (is_read && !contents) continue;
    if (contents) module.globals.edit(variable).members = {contents};
    for (const auto& [id, uses] : users) {
      Body& body = module.functions[id].body;
      for (const Value store : uses.stores) body.edit(store) = {};
      for (const Value store : uses.published) body.edit(store) = {};
      bool has_changed = !uses.stores.empty() || !uses.published.empty();
      for (const Value load : uses.loads) has_changed |= fold_table_load(module, body, load, contents);
      if (has_changed) changed.insert(id);
    }
  }
  return {changed.begin(), changed.end()};
}

}  // namespace satura
