#include "isa_stats/module_index.h"

#include "isa_stats/errors.h"

namespace satura::isa {

ModuleIndex::ModuleIndex(const Module& module) : module_(module) {
  for (const auto* section : {&module.preamble, &module.globals, &module.code})
    for (const Inst& inst : *section)
      if (inst.id) defs_[inst.id] = &inst;
  for (const Inst& inst : module.preamble) {
    const Words& a = inst.args;
    if (inst.op == spv::OpName) names_[a.at(0)] = decodeString(a, 1);
    if (inst.op == spv::OpDecorate) decorations_[{a.at(0), -1, a.at(1)}] = a.size() > 2 ? a[2] : 0;
    if (inst.op == spv::OpMemberDecorate) decorations_[{a.at(0), a.at(1), a.at(2)}] = a.size() > 3 ? a[3] : 0;
  }
}

const Inst& ModuleIndex::def(Id id) const {
  const auto found = defs_.find(id);
  if (found == defs_.end()) throw Unsupported("unknown definition of %" + std::to_string(id));
  return *found->second;
}

std::string ModuleIndex::name(Id id) const {
  const auto found = names_.find(id);
  return found == names_.end() ? "" : found->second;
}

std::optional<uint32_t> ModuleIndex::decoration(Id id, spv::Decoration which, int member) const {
  const auto found = decorations_.find({id, member, which});
  if (found == decorations_.end()) return std::nullopt;
  return found->second;
}

bool ModuleIndex::hasCapability(spv::Capability capability) const {
  for (const Inst& inst : module_.preamble)
    if (inst.op == spv::OpCapability && inst.args.at(0) == capability) return true;
  return false;
}

Scalar ModuleIndex::scalarOf(Id type) const {
  const Inst& t = def(type);
  switch (t.op) {
    case spv::OpTypeBool: return {};
    case spv::OpTypeInt: return {t.args[1] ? Scalar::Int : Scalar::Uint, uint8_t(t.args[0] / 8)};
    case spv::OpTypeFloat: return {Scalar::Float, uint8_t(t.args[0] / 8)};
    case spv::OpTypeVector:
    case spv::OpTypeMatrix:
    case spv::OpTypeArray: return scalarOf(t.args[0]);
    default: throw Unsupported("type with opcode " + std::to_string(t.op));
  }
}

uint32_t ModuleIndex::evaluate(Id constant) const {
  const Inst& inst = def(constant);
  switch (inst.op) {
    case spv::OpConstant:
    case spv::OpSpecConstant: return inst.args.at(0);
    case spv::OpConstantTrue:
    case spv::OpSpecConstantTrue: return 1;
    case spv::OpConstantNull:
    case spv::OpConstantFalse:
    case spv::OpSpecConstantFalse: return 0;
    case spv::OpSpecConstantOp: return evaluateOperation(inst);
    default: throw Unsupported("constant with opcode " + std::to_string(inst.op));
  }
}

// Sizes are never negative, so signed and unsigned operations are treated alike.
uint32_t ModuleIndex::evaluateOperation(const Inst& inst) const {
  const auto arg = [&](int n) { return evaluate(inst.args.at(n)); };
  switch (inst.args.at(0)) {
    case spv::OpIAdd: return arg(1) + arg(2);
    case spv::OpISub: return arg(1) - arg(2);
    case spv::OpIMul: return arg(1) * arg(2);
    case spv::OpSDiv:
    case spv::OpUDiv: return arg(2) ? arg(1) / arg(2) : 0;
    case spv::OpSMod:
    case spv::OpUMod: return arg(2) ? arg(1) % arg(2) : 0;
    case spv::OpShiftLeftLogical: return arg(1) << (arg(2) & 31);
    case spv::OpShiftRightArithmetic:
    case spv::OpShiftRightLogical: return arg(1) >> (arg(2) & 31);
    case spv::OpBitwiseAnd:
    case spv::OpLogicalAnd: return arg(1) & arg(2);
    case spv::OpBitwiseOr:
    case spv::OpLogicalOr: return arg(1) | arg(2);
    case spv::OpIEqual: return arg(1) == arg(2);
    case spv::OpINotEqual: return arg(1) != arg(2);
    case spv::OpSLessThan:
    case spv::OpULessThan: return arg(1) < arg(2);
    case spv::OpSGreaterThan:
    case spv::OpUGreaterThan: return arg(1) > arg(2);
    case spv::OpSelect: return arg(1) ? arg(2) : arg(3);
    case spv::OpCompositeExtract: return evaluate(def(inst.args.at(1)).args.at(inst.args.at(2)));
    default: throw Unsupported("size computed with opcode " + std::to_string(inst.args[0]));
  }
}

EntryPoint ModuleIndex::firstEntryPoint() const {
  for (const Inst& inst : module_.preamble) {
    if (inst.op != spv::OpEntryPoint) continue;
    EntryPoint entry{spv::ExecutionModel(inst.args.at(0)), inst.args.at(1), decodeString(inst.args, 2)};
    for (size_t i = 3 + entry.name.size() / 4; i < inst.args.size(); ++i)
      entry.interface.push_back(inst.args[i]);
    return entry;
  }
  throw Unsupported("no entry point");
}

std::vector<const Inst*> ModuleIndex::reachableCode(Id function) const {
  std::vector<const Inst*> result;
  std::set<Id> seen{function};
  const Inst* end = module_.code.data() + module_.code.size();
  for (Words pending{function}; !pending.empty();) {
    const Inst* inst = &def(pending.back());
    pending.pop_back();
    if (inst->op != spv::OpFunction) throw Refused("call of something that is not a function");
    for (; inst != end && inst->op != spv::OpFunctionEnd; ++inst) {
      result.push_back(inst);
      if (inst->op == spv::OpFunctionCall && seen.insert(inst->args.at(0)).second)
        pending.push_back(inst->args[0]);
    }
  }
  return result;
}

}  // namespace satura::isa
