#include "ir/variables.h"

#include <algorithm>

#include "ir/call_graph.h"
#include "ir/liveness.h"
#include "ir/spirv_names.h"

namespace satura {

std::string name_in(const Annotations& annotations) {
  const auto name = std::ranges::find(annotations, uint32_t{spv::OpName}, &Carried::opcode);
  return name != annotations.end() ? decode_string(name->operands) : "";
}

void set_name(Annotations& annotations, std::string_view name) {
  std::erase_if(annotations, [](const Carried& note) { return note.opcode == spv::OpName; });
  if (!name.empty()) encode_string(name, annotations.emplace_back(Carried{spv::OpName}).operands);
}

std::optional<uint32_t> decoration_number(const Annotations& annotations, uint32_t decoration) {
  const auto operands = find_decoration(annotations, decoration);
  return operands && !operands->empty() ? std::optional(operands->front().word) : std::nullopt;
}

void set_decoration(Annotations& annotations, uint32_t decoration, std::optional<uint32_t> number) {
  std::erase_if(annotations, [&](const Carried& note) {
    return note.opcode == spv::OpDecorate && note.operands[0].word == decoration;
  });
  annotations.push_back({spv::OpDecorate, {Operand::literal(decoration)}});
  if (number) annotations.back().operands.push_back(Operand::literal(*number));
}

Annotations notes_of_member(const TypeInfo& structure, uint32_t member) {
  Annotations notes;
  for (const Carried& note : structure.annotations) {
    if ((note.opcode == spv::OpMemberDecorate || note.opcode == spv::OpMemberName) &&
        note.operands[0].word == member)
      notes.push_back({note.opcode == spv::OpMemberName ? spv::OpName : spv::OpDecorate,
                       {note.operands.begin() + 1, note.operands.end()}});
  }
  return notes;
}

Type innermost_element(const Types& types, Type type) {
  while (type && types[type].kind == TypeKind::array) type = types[type].element;
  return type;
}

Type array_like(Types& types, Type array, Type element) {
  return types.intern({.kind = TypeKind::array,
                       .count = types[array].count,
                       .element = element,
                       .length = types[array].length});
}

Type with_element(Types& types, Type arrays, Type element) {
  std::vector<Type> levels;
  for (; types[arrays].kind == TypeKind::array; arrays = types[arrays].element) levels.push_back(arrays);
  for (; !levels.empty(); levels.pop_back()) element = array_like(types, levels.back(), element);
  return element;
}

Type array_of(Module& module, Type element, uint32_t length) {
  const Global constant =
      module.globals.numeric(module.types.numeric(Sort::integer, 32), std::array{uint64_t{length}});
  return module.types.intern(
      {.kind = TypeKind::array, .count = length, .element = element, .length = constant});
}

Global add_variable_like(Module& module, Global model, Type pointee, Annotations annotations) {
  const GlobalInfo& like = module.globals[model];
  const Global variable =
      module.globals.add({.kind = GlobalKind::variable,
                          .type = module.types.pointer(module.types[like.type].storage, pointee),
                          .annotations = std::move(annotations),
                          .is_kept = like.is_kept});
  for (EntryPoint& entry : module.entry_points) {
    if (std::ranges::count(entry.interface, model) != 0) entry.interface.push_back(variable);
  }
  return variable;
}

void retire_variable(Module& module, Global variable) {
  GlobalInfo& info = module.globals.edit(variable);
  info.is_kept = false;
  const TypeInfo& pointer = module.types[info.type];
  if (pointer.storage != spv::StorageClassInput && pointer.storage != spv::StorageClassOutput) return;
  info.type = module.types.pointer(spv::StorageClassPrivate, pointer.element);
  std::erase_if(info.annotations, [](const Carried& note) {
    return note.opcode != spv::OpName && !has_decoration({note}, spv::DecorationRelaxedPrecision);
  });
  for (EntryPoint& entry : module.entry_points) {
    if (module.version < kListsAllVariables) std::erase(entry.interface, variable);
  }
}

std::set<Global> variables_used_by(const Module& module, FunctionId function, bool counts_dead_code) {
  std::set<Global> used;
  std::set<FunctionId> seen = {function};
  for (std::vector<FunctionId> work = {function}; !work.empty();) {
    const Function& user = module.functions[work.back()];
    work.pop_back();
    const Liveness live = user.has_body() ? find_live(module, user.body) : Liveness();
    for (const Value value : live.keys()) {
      const Inst& inst = user.body[value];
      if (live[value] == 0 && !counts_dead_code) continue;
      if (inst.op == Op::global && module.globals[inst.global()].kind == GlobalKind::variable)
        used.insert(inst.global());
      for_each_callee(module, inst, [&](FunctionId callee, bool) {
        if (seen.insert(callee).second) work.push_back(callee);
      });
    }
  }
  return used;
}

}  // namespace satura
