#include "passes/merge_functions.h"

#include <algorithm>
#include <map>
#include <vector>

#include "ir/call_graph.h"
#include "ir/spirv_names.h"
#include "support/intern_table.h"

namespace satura {
namespace {

using Key = std::vector<uint64_t>;

bool is_code(const Module& module, const Inst& inst) {
  return inst.op != Op::nop && !is_leaf(inst.op) && !is_debug(module, inst);
}

// Most functions differ in this already, which costs no memory.
uint64_t outline(const Module& module, const Body& body) {
  uint64_t hash = 0;
  for (const Value value : body.values()) {
    if (is_code(module, body[value]))
      hash = hash_mix(hash, uint64_t{body[value].type.index} << 8 | static_cast<uint8_t>(body[value].op));
  }
  return hash;
}

void add_decorations(Key& key, const Annotations& notes) {
  for (const Carried& note : notes) {
    if (note.opcode == spv::OpName || note.opcode == spv::OpLine) continue;
    key.push_back(note.operands.size());
    for (const Operand& operand : note.operands) key.push_back(operand.word);
  }
  key.push_back(0);
}

Key key_of(const Module& module, const Function& function) {
  const Body& body = function.body;
  Key key = {function.result.index, function.control, function.parameters.size()};
  for (const Type type : function.parameters) key.push_back(type.index);
  add_decorations(key, function.annotations);

  Table<Value, uint32_t> numbers(body.size());
  uint32_t count = 0;
  const auto add_kind = [&](const Inst& inst) {
    key.push_back(uint64_t{inst.type.index} << 32 | inst.flags.bits() << 8 | static_cast<uint8_t>(inst.op));
  };
  for (const Value value : body.values()) {
    const Inst& inst = body[value];
    if (!is_code(module, inst)) continue;
    numbers[value] = ++count;
    add_kind(inst);
    if (inst.op == Op::case_) {
      const CaseLabelsInfo& labels = module.case_labels[CaseLabels(inst.detail())];
      key.push_back(2 * labels.values.size() + (labels.is_default ? 1 : 0));
      key.insert(key.end(), labels.values.begin(), labels.values.end());
    } else {
      key.push_back(is_marker(inst.op)            ? inst.detail()
                    : is_edge_terminator(inst.op) ? numbers[inst.link()]
                                                  : inst.imm);
    }
    add_decorations(key, inst.origin ? module.origins[inst.origin].annotations : Annotations());
    key.push_back(inst.arg_count);
    for (const Value arg : inst.args()) {
      key.push_back(numbers[arg]);
      if (numbers[arg] != 0) continue;
      add_kind(body[arg]);
      key.push_back(body[arg].imm);
    }
  }
  return key;
}

}  // namespace

bool merge_equal_functions(Module& module, const CallPlan& plan) {
  Table<FunctionId, uint64_t> outlines(module.functions.size());
  std::map<uint64_t, uint32_t> counts;
  for (const FunctionId id : module.functions.keys()) {
    if (plan[id].is_root || plan[id].call_count == 0) continue;
    outlines[id] = outline(module, module.functions[id].body);
    ++counts[outlines[id]];
  }
  if (std::ranges::all_of(counts, [](const auto& entry) { return entry.second == 1; })) return false;

  Table<FunctionId, FunctionId> twins(module.functions.size());
  std::map<Key, FunctionId> by_key;
  bool has_merged = false;
  for (const FunctionId id : callees_first(module)) {
    Body& body = module.functions[id].body;
    for (const Value value : body.landmarks()) {
      if (body[value].op == Op::call && twins[body[value].callee()])
        body.edit(value).imm = twins[body[value].callee()].index;
    }
    if (plan[id].is_root || counts[outlines[id]] < 2) continue;
    twins[id] = by_key.try_emplace(key_of(module, module.functions[id]), id).first->second;
    has_merged |= twins[id] != id;
  }
  return has_merged;
}

}  // namespace satura
