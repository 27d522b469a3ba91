#include "passes/private_variables.h"

#include <algorithm>

#include "analysis/pointers.h"
#include "ir/call_graph.h"
#include "ir/spirv_names.h"

namespace satura {

std::vector<Global> find_owned_privates(const Module& module, FunctionId id, const CallPlan& plan) {
  if (plan[id].call_count != 0 || std::ranges::count(module.entry_points, id, &EntryPoint::function) == 0)
    return {};
  const auto is_private_variable = [&](const GlobalInfo& info) {
    return info.kind == GlobalKind::variable && module.types[info.type].storage == spv::StorageClassPrivate;
  };
  bool has_any = false;
  for (const Global global : module.globals.keys())
    has_any = has_any || is_private_variable(module.globals[global]);
  if (!has_any) return {};

  enum Use : uint8_t { kUnused, kOwned, kShared };
  Table<Global, uint8_t> uses(module.globals.size());
  const auto is_private = [&](const Inst& inst) {
    return inst.type && module.types[inst.type].kind == TypeKind::pointer &&
           module.types[inst.type].storage == spv::StorageClassPrivate;
  };

  Table<FunctionId, uint8_t> is_seen(module.functions.size());
  for (std::vector<FunctionId> work = {id}; !work.empty();) {
    const FunctionId user = work.back();
    work.pop_back();
    const Body& body = module.functions[user].body;
    for (const Value value : body.values()) {
      const Inst& inst = body[value];
      if (inst.op == Op::global && is_private(inst)) {
        uses[inst.global()] = std::max<uint8_t>(uses[inst.global()], user == id ? kOwned : kShared);
      }
      if (is_arithmetic(inst.op)) continue;
      // Whatever else takes the pointer would see its storage class change.
      for (size_t i = 0; i < inst.arg_count; ++i) {
        const Value arg = inst.arg(i);
        if (!escapes_through(module, inst, i) || !is_private(body[arg])) continue;
        if (const Inst& root = body[root_of(body, arg)]; root.op == Op::global) uses[root.global()] = kShared;
      }
      for_each_callee(module, inst, [&](FunctionId callee, bool) {
        if (std::exchange(is_seen[callee], 1) == 0) work.push_back(callee);
      });
    }
  }

  std::vector<Global> owned;
  for (const Global global : uses.keys()) {
    const GlobalInfo& info = module.globals[global];
    if (uses[global] == kOwned && info.kind == GlobalKind::variable && !info.is_kept) owned.push_back(global);
  }
  return owned;
}

}  // namespace satura
