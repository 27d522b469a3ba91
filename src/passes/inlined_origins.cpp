#include "passes/inlined_origins.h"

#include <vector>

#include "ir/spirv_names.h"
#include "spirv/instruction_sets.h"
#include "support/last_first.h"

namespace satura {
namespace {

// After the set and its instruction: of a DebugScope, of a DebugInlinedAt, and of a DebugLine.
constexpr size_t kScope = 2, kScopeInlinedAt = 3, kOuterCall = 4, kLineStart = 3;

Global global_at(const Carried& inst, size_t i) {
  return i < inst.operands.size() && inst.operands[i].kind == Operand::Kind::global
             ? Global(inst.operands[i].word)
             : Global();
}

Global line_number(Module& module, Form line) {
  const Carried none;
  const Carried& inst = line ? module.forms[line].inst : none;
  if (const Global start = global_at(inst, kLineStart)) return start;
  const uint64_t number = inst.opcode == spv::OpLine ? inst.operands[1].word : 0;
  return module.globals.numeric(module.types.numeric(Sort::integer, 32), std::span(&number, 1));
}

}  // namespace

InlinedOrigins::InlinedOrigins(Module& module, Origin call) : module_(&module) {
  if (!call || !module.origins[call].scope) return;
  const FormInfo& scope = module.forms[module.origins[call].scope];
  if (scope.inst.operands.size() <= kScope) return;
  Carried site{spv::OpExtInst,
               {scope.inst.operands[0], Operand::literal(kDebugInlinedAt),
                Operand::of(line_number(module, module.origins[call].line))}};
  site.operands.insert(site.operands.end(), scope.inst.operands.begin() + kScope, scope.inst.operands.end());
  site_ = module.globals.add({.type = scope.result, .carried = std::move(site)});
}

// Code that was itself inlined has a chain of calls, which now ends in this one.
Global InlinedOrigins::extend(Global inlined_at) {
  std::vector<Global> chain;
  for (; inlined_at && !chains_.contains(inlined_at);
       inlined_at = global_at(module_->globals[inlined_at].carried, kOuterCall)) {
    chains_[chain.emplace_back(inlined_at)] = site_;
  }
  Global outer = inlined_at ? chains_[inlined_at] : site_;
  for (const Global link : last_first(chain)) {
    Carried copy = module_->globals[link].carried;
    if (copy.opcode != spv::OpExtInst || copy.operands.size() < kOuterCall) continue;
    copy.operands.resize(kOuterCall);
    copy.operands.push_back(Operand::of(outer));
    outer = chains_[link] =
        module_->globals.add({.type = module_->globals[link].type, .carried = std::move(copy)});
  }
  return outer;
}

Form InlinedOrigins::move(Form scope) {
  FormInfo info = module_->forms[scope];
  if (info.inst.operands.size() <= kScope || info.inst.operands[1].word != kDebugScope) return scope;
  const Global inlined_at = extend(global_at(info.inst, kScopeInlinedAt));
  info.inst.operands.resize(kScopeInlinedAt);
  info.inst.operands.push_back(Operand::of(inlined_at));
  return module_->forms.intern(info);
}

Origin InlinedOrigins::move(Origin origin) {
  Origin& moved = origins_[origin];
  if (moved) return moved;
  OriginInfo info = module_->origins[origin];
  if (info.scope) info.scope = move(info.scope);
  for (Binding& binding : info.bindings) binding.form = move(binding.form);
  return moved = module_->origins.add(std::move(info));
}

}  // namespace satura
