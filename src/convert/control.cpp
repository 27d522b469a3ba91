#include "convert/control.h"

#include <algorithm>
#include <set>

#include "ir/call_graph.h"
#include "ir/editor.h"
#include "ir/liveness.h"
#include "ir/opaque_types.h"
#include "spirv/grammar.h"
#include "support/error.h"

namespace satura {
namespace {

bool is_interlock(const Module& module, const Inst& inst) {
  const uint32_t opcode = carried_opcode(module, inst);
  return opcode == spv::OpBeginInvocationInterlockEXT || opcode == spv::OpEndInvocationInterlockEXT;
}

// Around the outermost statements that hold the first and the last of `locked`.
void add_interlock(Module& module, FunctionId id, const std::vector<Value>& locked) {
  Editor edit(module, id);
  const RegionTree tree(edit.old);
  const auto outermost = [&](Value value) {
    while (tree.region(value)) value = tree.opener(tree.region(value));
    return value;
  };
  const Value first = outermost(locked.front()), last = outermost(locked.back());
  const Value past =
      has(edit.old[last].op, kOpens) ? edit.old.params(edit.old.end_of(last)).past() : last.next();
  const auto add = [&](uint32_t opcode) {
    edit.add(Op::carried, {}, {}, module.forms.intern({{opcode}}).index, flag::kGuarded);
  };
  edit.run([&](Value value) {
    if (value == first) add(spv::OpBeginInvocationInterlockEXT);
    if (value == past || (value > first && value < past && edit.old[value].op == Op::return_))
      add(spv::OpEndInvocationInterlockEXT);
    return is_interlock(module, edit.old[value]);
  });
}

}  // namespace

void place_interlocks(Module& module) {
  Table<FunctionId, uint8_t> has_interlock(module.functions.size());
  for (const FunctionId id : callees_first(module)) {
    Body& body = module.functions[id].body;
    std::vector<Value> locked;
    std::ranges::copy_if(body.landmarks(), std::back_inserter(locked), [&](Value value) {
      return is_interlock(module, body[value]) ||
             (body[value].op == Op::call && has_interlock[body[value].callee()] != 0);
    });
    has_interlock[id] = locked.empty() ? 0 : 1;
    if (!locked.empty() && std::ranges::count(module.entry_points, id, &EntryPoint::function) != 0) {
      add_interlock(module, id, locked);
      continue;
    }
    for (const Value value : locked) {
      if (body[value].op != Op::call && !module.entry_points.empty()) body.edit(value) = {};
    }
  }
}

std::vector<std::string> replace_invalid_opcodes(Module& module) {
  if (module.entry_points.empty() || module.has_capability(spv::CapabilityLinkage)) return {};
  const uint32_t model = module.entry_points[0].model;
  if (std::ranges::count(module.entry_points, model, &EntryPoint::model) != std::ssize(module.entry_points))
    return {};
  const bool has_workgroups = model == spv::ExecutionModelGLCompute || model == spv::ExecutionModelTaskNV ||
                              model == spv::ExecutionModelMeshNV || model == spv::ExecutionModelTaskEXT ||
                              model == spv::ExecutionModelMeshEXT;
  const bool has_derivatives =
      model == spv::ExecutionModelFragment ||
      (has_workgroups && (module.has_capability(spv::CapabilityComputeDerivativeGroupQuadsNV) ||
                          module.has_capability(spv::CapabilityComputeDerivativeGroupLinearNV)));
  const bool has_barriers =
      has_workgroups || model == spv::ExecutionModelTessellationControl || module.version >= 0x10300;

  std::set<std::string> warnings;
  for (Function& function : module.functions) {
    const Liveness live = function.has_body() ? find_live(module, function.body) : Liveness();
    for (const Value value : live.keys()) {
      const Inst inst = function.body[value];
      const uint32_t opcode = carried_opcode(module, inst);
      const Effects effects = opcode != 0 ? module.forms[inst.form()].effects : Effects();
      const bool is_derivative = effects.has(effect::kReadsNeighbours) && !effects.has(effect::kConvergent);
      if (is_derivative ? has_derivatives : opcode != spv::OpControlBarrier || has_barriers) continue;
      if (live[value] != 0)
        warnings.insert(format("{} is removed, since this stage may not have it",
                               grammar::find_instruction(opcode)->name));
      function.body.edit(value) =
          inst.type ? Inst{.op = Op::constant, .type = inst.type, .imm = module.zero(inst.type).index}
                    : Inst();
    }
  }
  return {warnings.begin(), warnings.end()};
}

}  // namespace satura
