#include "convert/interfaces.h"

#include <algorithm>
#include <map>

#include "analysis/pointers.h"
#include "analysis/variable_uses.h"
#include "ir/editor.h"
#include "ir/interface_variables.h"
#include "ir/liveness.h"
#include "ir/spirv_names.h"
#include "ir/stages.h"
#include "ir/variables.h"
#include "link/uses.h"
#include "support/error.h"

namespace satura {
namespace {

constexpr std::array<uint32_t, 3> kOptionalBuiltIns = {spv::BuiltInPointSize, spv::BuiltInClipDistance,
                                                       spv::BuiltInCullDistance};

const EntryPoint& only_stage(const Module& module) {
  if (module.entry_points.size() != 1 || stage_name(module.entry_points[0].model).empty())
    fail("this pass needs a module with one entry point, of a graphics stage");
  return module.entry_points[0];
}

uint32_t built_in_of(const Varying& varying) { return varying.slot.space - VaryingSlot::first_built_in; }

// How many of its first members the code uses, or all of them. `depth` is 1 inside a per-vertex array.
uint32_t count_needed(const Module& module, Global variable, size_t depth, uint32_t all) {
  uint64_t needed = 1;
  for (const Function& function : module.functions) {
    const Body& body = function.body;
    const Liveness live = function.has_body() ? find_live(module, body) : Liveness();
    for (const Value user : live.keys()) {
      if (live[user] == 0 || body[user].op == Op::access || body[user].op == Op::copy) continue;
      for (const Value arg : body[user].args()) {
        const Inst& root = body[root_of(body, arg)];
        if (root.op != Op::global || root.global() != variable) continue;
        const SmallVector<Value> path = path_of(body, arg);
        needed = std::max(
            needed,
            path.size() <= depth
                ? all
                : std::min<uint64_t>(constant_index(module, body[path[depth]]).value_or(all), all - 1) + 1);
      }
    }
  }
  return static_cast<uint32_t>(needed);
}

Type shorten(Module& module, Type type, uint32_t count) {
  const TypeInfo& info = module.types[type];
  if (info.kind == TypeKind::array) return array_of(module, info.element, count);
  Annotations notes = info.annotations;
  std::erase_if(notes, [&](const Carried& note) {
    return (note.opcode == spv::OpMemberName || note.opcode == spv::OpMemberDecorate ||
            note.opcode == spv::OpMemberDecorateString) &&
           note.operands[0].word >= count;
  });
  return module.types.add_nominal({.kind = TypeKind::structure,
                                   .count = count,
                                   .members = {info.members.begin(), info.members.begin() + count},
                                   .annotations = std::move(notes)});
}

// None if it stays as it is.
Type trimmed_type(Module& module, uint32_t model, Global variable) {
  const GlobalInfo& info = module.globals[variable];
  const TypeInfo& pointer = module.types[info.type];
  const bool is_per_vertex = module.types[pointer.element].kind == TypeKind::array &&
                             is_arrayed(model, pointer.storage, notes_with_members(module, info));
  const Type type = is_per_vertex ? module.types[pointer.element].element : pointer.element;
  const TypeInfo& whole = module.types[type];
  // Between two stages, the other may index the array, and so keep it whole.
  const bool has_no_partner =
      model ==
      (pointer.storage == spv::StorageClassInput ? spv::ExecutionModelVertex : spv::ExecutionModelFragment);
  if ((whole.kind != TypeKind::structure && (whole.kind != TypeKind::array || !has_no_partner)) ||
      whole.count == 0 || !info.members.empty() ||
      any_member_has_decoration(whole.annotations, spv::DecorationOffset))
    return {};
  const uint32_t count = count_needed(module, variable, is_per_vertex ? 1 : 0, whole.count);
  if (count == whole.count) return {};
  return is_per_vertex ? array_like(module.types, pointer.element, shorten(module, type, count))
                       : shorten(module, type, count);
}

std::set<Global> used_by_any(const Module& module) {
  std::set<Global> used;
  for (const EntryPoint& entry : module.entry_points) used.merge(variables_used_by(module, entry.function));
  return used;
}

}  // namespace

ReadInputs find_read_inputs(const Module& module) {
  const EntryPoint& entry = only_stage(module);
  const StageInterface inputs(module, entry, spv::StorageClassInput);
  const linker::Uses uses(module, inputs);
  ReadInputs read;
  if (entry.model == spv::ExecutionModelFragment)
    read.built_ins = {kOptionalBuiltIns.begin(), kOptionalBuiltIns.end()};
  for (size_t i = 0; i < inputs.varyings.size(); ++i) {
    const Varying& input = inputs.varyings[i];
    if (std::ranges::none_of(uses.lanes[i], &linker::LaneUse::is_read)) continue;
    if (!input.slot.is_built_in()) {
      read.locations.insert({input.slot.location(), input.slot_of(input.lanes - 1).location()});
    } else if (std::ranges::count(kOptionalBuiltIns, built_in_of(input)) != 0) {
      read.built_ins.insert(built_in_of(input));
    }
  }
  return read;
}

void drop_unread_output_stores(Module& module, const ReadInputs& next_stage) {
  const EntryPoint& entry = only_stage(module);
  if (entry.model == spv::ExecutionModelFragment) fail("no stage follows a fragment stage");
  linker::drop_stores(module, StageInterface(module, entry, spv::StorageClassOutput),
                      [&](const Varying& output) {
                        if (output.slot.is_built_in())
                          return std::ranges::count(kOptionalBuiltIns, built_in_of(output)) != 0 &&
                                 !next_stage.built_ins.contains(built_in_of(output));
                        return !next_stage.locations.contains(output.slot.location()) &&
                               !next_stage.locations.contains(output.slot_of(output.lanes - 1).location());
                      });
}

void trim_components(Module& module, uint32_t storage) {
  std::map<Global, Type> trimmed;
  for (const EntryPoint& entry : module.entry_points) {
    if (entry.model > spv::ExecutionModelFragment || entry.model != module.entry_points[0].model) return;
  }
  for (const Global global : module.globals.keys()) {
    const GlobalInfo& info = module.globals[global];
    if (info.kind != GlobalKind::variable || module.types[info.type].storage != storage ||
        !module.types[info.type].element || module.entry_points.empty())
      continue;
    if (const Type type = trimmed_type(module, module.entry_points[0].model, global)) trimmed[global] = type;
  }
  for (const auto& [variable, type] : trimmed)
    module.globals.edit(variable).type = module.types.pointer(storage, type);
  // Only dead code reaches what is gone, and it reads nothing.
  for (const FunctionId id : module.functions.keys()) {
    if (!module.functions[id].has_body() || trimmed.empty()) continue;
    Editor edit(module, id);
    const Liveness live = find_live(module, edit.old);
    edit.run([&](Value value) {
      const Inst& inst = edit.old[value];
      const Inst& root = edit.old[root_of(edit.old, inst.op == Op::load ? inst.arg(0) : value)];
      if (root.op != Op::global || !trimmed.contains(root.global())) return false;
      if (live[value] == 0) return edit.replace(value, edit.add(Op::undef, inst.type, {}));
      if (inst.op == Op::load) return false;
      Values path = path_of(edit.old, value);
      Type reached = trimmed[root.global()];
      for (Value& index : path) {
        reached = module.types[reached].member(constant_index(module, edit.old[index]).value_or(0));
        index = edit.copy_of(index);
      }
      return edit.replace(value, edit.access(edit.address_of(root.global()), path, reached, inst.flags));
    });
  }
}

void remove_unused_outputs(Module& module) {
  const std::set<Global> used = used_by_any(module);
  for (const Global global : module.globals.keys()) {
    const GlobalInfo& info = module.globals[global];
    if (info.kind == GlobalKind::variable && module.types[info.type].storage == spv::StorageClassOutput &&
        !used.contains(global) && !info.is_kept && info.members.empty() &&
        !has_decoration(notes_with_members(module, info), spv::DecorationOffset))
      retire_variable(module, global);
  }
}

void list_used_variables(Module& module) {
  const std::set<Global> by_any = used_by_any(module);
  for (EntryPoint& entry : module.entry_points) {
    std::set<Global> used = variables_used_by(module, entry.function);
    std::erase_if(entry.interface, [&](Global global) {
      const GlobalInfo& info = module.globals[global];
      return used.erase(global) == 0 && (by_any.contains(global) || info.kind != GlobalKind::variable ||
                                         !matters_when_unused(module, info));
    });
    std::ranges::copy_if(used, std::back_inserter(entry.interface), [&](Global global) {
      const uint32_t storage = module.types[module.globals[global].type].storage;
      return module.version >= kListsAllVariables || storage == spv::StorageClassInput ||
             storage == spv::StorageClassOutput;
    });
  }
}

}  // namespace satura
