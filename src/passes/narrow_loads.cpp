#include "passes/narrow_loads.h"

#include <algorithm>

#include "ir/cloner.h"
#include "ir/liveness.h"

namespace satura {
namespace {

bool is_part(const Inst& inst) {
  return inst.op == Op::extract || (inst.op == Op::swizzle && inst.arg_count == 1);
}

bool takes_part_of_a_load(const Body& body) {
  for (const Value value : body.values()) {
    if (!is_part(body[value])) continue;
    const Inst& whole = body[body[value].arg(0)];
    if (whole.op == Op::load && body[whole.arg(0)].op == Op::access) return true;
  }
  return false;
}

}  // namespace

bool narrow_loads(Module& module, Function& function) {
  const Body& old = function.body;
  if (!takes_part_of_a_load(old)) return false;
  const Liveness live = find_live(module, old);
  constexpr Value kSeveral(0);
  Table<Value, Value> user(old.size());
  for (const Value value : old.values()) {
    if (live[value] == 0) continue;
    for (const Value arg : old[value].args()) user[arg] = user[arg] ? kSeveral : value;
  }
  const auto only_part = [&](Value whole) {
    const Value part = user[whole];
    return part && part != kSeveral && is_part(old[part]) ? part : Value();
  };
  const auto is_too_wide = [&](Value value) {
    const Inst& load = old[value];
    return load.op == Op::load && !load.form() && !load.flags.has(flag::kOrdered) &&
           old[load.arg(0)].op == Op::access && user[load.arg(0)] == value && only_part(value);
  };
  bool has_work = false;
  for (const Value value : old.values()) has_work = has_work || is_too_wide(value);
  if (!has_work) return false;

  Body body(old.size());
  Cloner cloner(old, body);
  for (const Value value : old.values()) {
    if (cloner.has_copy(value)) continue;
    cloner.copy(value);
    if (!is_too_wide(value)) continue;
    Inst access = old[old[value].arg(0)];
    Values args = cloner.args(access);
    Type reached = module.types[access.type].element;
    Value part = value;
    while (const Value inner = only_part(part)) {
      part = inner;
      args.push_back(add_number(module, body, module.types.numeric(Sort::integer, 32), old[part].imm));
      reached = module.types[reached].member(old[part].imm);
    }
    access.type = module.types.pointer(module.types[access.type].storage, reached);
    Inst load = old[value];
    load.type = old[part].type;
    load.flags |= old[part].flags & (flag::kRelaxed | flag::kNonUniform);
    if (module.types[reached].is_signed) load.flags |= flag::kSigned;
    cloner.bind(part, body.add(load, {body.add(access, args)}));
  }
  function.body = std::move(body);
  return true;
}

}  // namespace satura
