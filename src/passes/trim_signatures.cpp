#include "passes/trim_signatures.h"

#include <algorithm>

#include "ir/cloner.h"
#include "ir/liveness.h"
#include "ir/spirv_names.h"

namespace satura {
namespace {

struct Trim {
  bool drops_anything() const {
    return drops_result || std::ranges::any_of(values, [](const Inst& value) { return value.op != Op::nop; });
  }

  bool is_called = false;
  bool drops_result = false;
  std::vector<Inst> values;  // For each parameter, the leaf that takes its place, or a nop if it stays.
};

void note_calls(const Module& module, const Body& body, const CallPlan& plan,
                Table<FunctionId, Trim>& trims) {
  if (!body.may_hold(Op::call)) return;
  Table<Value, uint8_t> is_used(body.size());
  for (const Value value : body.values()) {
    if (is_debug(module, body[value])) continue;
    for (const Value arg : body[value].args()) is_used[arg] = 1;
  }
  for (const Value value : body.landmarks()) {
    const Inst& call = body[value];
    if (call.op != Op::call || plan[call.callee()].is_root) continue;
    Trim& trim = trims[call.callee()];
    const bool is_first = !std::exchange(trim.is_called, true);
    trim.drops_result = (is_first || trim.drops_result) && call.type && is_used[value] == 0;
    trim.values.resize(call.arg_count);
    for (size_t i = 0; i < call.arg_count; ++i) {
      const Inst& arg = body[call.arg(i)];
      const bool is_same = is_first || (arg.op == trim.values[i].op && arg.imm == trim.values[i].imm);
      trim.values[i] = is_leaf(arg.op) && is_same ? arg : Inst();
    }
  }
}

void apply(Module& module, FunctionId id, const Table<FunctionId, Trim>& trims) {
  Function& function = module.functions[id];
  const Trim& own = trims[id];
  const Body& old = function.body;
  Body body(old.size());
  Cloner cloner(old, body);
  std::vector<Type> parameters;
  for (const Value param : old.parameters()) {
    if (own.is_called && own.values[param.index].op != Op::nop) continue;
    parameters.push_back(function.parameters[param.index]);
    cloner.copy(param);
  }
  for (const Value value : old.values()) {
    if (cloner.has_copy(value)) continue;
    Inst inst = old[value];
    if (value.index < function.parameters.size()) {
      cloner.bind(value, body.add(own.values[value.index]));
    } else if (inst.op == Op::return_ && own.drops_result) {
      body.add(inst, {});
    } else if (inst.op == Op::call && trims[inst.callee()].is_called) {
      const Trim& callee = trims[inst.callee()];
      Values args;
      for (size_t i = 0; i < inst.arg_count; ++i) {
        if (callee.values[i].op == Op::nop) args.push_back(cloner(inst.arg(i)));
      }
      if (callee.drops_result) inst = {.op = Op::call, .imm = inst.imm, .origin = inst.origin};
      const Value call = body.add(inst, args);
      cloner.bind(value, callee.drops_result ? body.add({.op = Op::undef, .type = old[value].type}) : call);
    } else {
      cloner.copy(value);
    }
  }
  function.body = std::move(body);
  function.parameters = std::move(parameters);
  if (!own.drops_result) return;
  function.result = module.types.void_type();
  std::erase_if(function.annotations, [](const Carried& note) {
    return note.opcode == spv::OpDecorate && note.operands[0].word == spv::DecorationRelaxedPrecision;
  });
}

}  // namespace

std::vector<FunctionId> trim_signatures(Module& module, const CallPlan& plan) {
  if (std::ranges::all_of(plan, [](const Callee& callee) { return callee.call_count == 0; })) return {};
  Table<FunctionId, Trim> trims(module.functions.size());
  for (const Function& caller : module.functions) note_calls(module, caller.body, plan, trims);
  for (const FunctionId id : module.functions.keys()) {
    if (!trims[id].is_called) continue;
    const Body& body = module.functions[id].body;
    const Liveness live = find_live(module, body);
    for (const Value param : body.parameters()) {
      // Volatile and Coherent would go with the parameter that they decorate.
      if (body[param].flags.has(flag::kOrdered)) trims[id].values[param.index] = {};
      if (live[param] == 0) trims[id].values[param.index] = {.op = Op::undef, .type = body[param].type};
    }
    if (!trims[id].drops_anything()) trims[id] = {};
  }

  std::vector<FunctionId> changed;
  for (const FunctionId id : module.functions.keys()) {
    const Body& body = module.functions[id].body;
    bool is_changed = trims[id].is_called;
    for (const Value value : body.landmarks())
      is_changed |= body[value].op == Op::call && trims[body[value].callee()].is_called;
    if (!is_changed) continue;
    apply(module, id, trims);
    changed.push_back(id);
  }
  return changed;
}

}  // namespace satura
