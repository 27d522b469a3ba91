#include "passes/leave_unset.h"

#include <map>

#include "ir/cloner.h"
#include "ir/consumers.h"
#include "ir/spirv_names.h"

namespace satura {

bool leave_unset(Module& module, Function& function) {
  const Body& old = function.body;
  if (may_use(module, feature::kUndef) || !old.may_hold(Op::exit)) return false;
  const auto is_unset = [&](Value arg) {
    return old[arg].op == Op::undef && module.types[old[arg].type].sort == Sort::floating;
  };
  std::map<Type, Value> loads;
  for (const Value edge : old.landmarks()) {
    for (const Value arg : old[edge].op == Op::exit ? old[edge].args() : std::span<const Value>()) {
      if (is_unset(arg)) loads.try_emplace(old[arg].type);
    }
  }
  if (loads.empty()) return false;

  Body body(old.size());
  Cloner cloner(old, body);
  for (const Value param : old.parameters()) cloner.copy(param);
  for (auto& [type, load] : loads) {
    const Value local =
        body.add({.op = Op::variable, .type = module.types.pointer(spv::StorageClassFunction, type)});
    load = body.add({.op = Op::load, .flags = flag::kGuarded, .type = type, .imm = Form().index}, {local});
  }
  for (const Value value : old.values()) {
    const Inst& inst = old[value];
    if (cloner.has_copy(value)) continue;
    if (inst.op != Op::exit) {
      cloner.copy(value);
      continue;
    }
    Values args = cloner.args(inst);
    for (size_t i = 0; i < args.size(); ++i)
      args[i] = is_unset(inst.arg(i)) ? loads[old[inst.arg(i)].type] : args[i];
    cloner.copy_with(value, args);
  }
  function.body = std::move(body);
  return true;
}

}  // namespace satura
