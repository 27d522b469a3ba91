#include <algorithm>
#include <map>

#include "analysis/variable_uses.h"
#include "convert/descriptors.h"
#include "convert/retire.h"
#include "ir/editor.h"
#include "ir/spirv_names.h"
#include "ir/variables.h"
#include "support/error.h"

namespace satura {
namespace {

Type handle_in(const Module& module, Global variable) {
  return innermost_element(module.types, module.types[module.globals[variable].type].element);
}

uint32_t kind_of(const Module& module, Global variable) {
  const Type handle =
      module.globals[variable].kind == GlobalKind::variable ? handle_in(module, variable) : Type();
  return handle ? module.types[handle].carried.opcode : 0;
}

// With the same arrays around the handle.
Global add_twin(Module& module, Global variable, Type handle, std::string_view suffix) {
  Annotations notes = module.globals[variable].annotations;
  if (const std::string name = name_in(notes); !name.empty()) set_name(notes, name + std::string(suffix));
  const Type arrays = module.types[module.globals[variable].type].element;
  return add_variable_like(module, variable, with_element(module.types, arrays, handle), std::move(notes));
}

// The variable of which the instruction loads one handle, if it does.
Global loaded_variable(const Editor& edit, const Inst& load) {
  if (load.op != Op::load || edit.module.types[load.type].kind != TypeKind::carried) return {};
  const Inst& root = edit.old[root_of(edit.old, load.arg(0))];
  return root.op == Op::global ? root.global() : Global();
}

Value load_from_twin(Editor& edit, const Inst& load, Global twin) {
  Values path = path_of(edit.old, load.arg(0));
  for (Value& index : path) index = edit.copy_of(index);
  const Flags flags = edit.old[load.arg(0)].flags;
  return edit.load(edit.access(edit.address_of(twin), path, handle_in(edit.module, twin), flags), load.flags);
}

}  // namespace

void combine_samplers(Module& module, std::span<const std::pair<uint32_t, uint32_t>> bindings) {
  std::map<Global, Global> twins;  // For an image and for its sampler.
  std::vector<Global> replaced;
  for (const auto& [set, binding] : std::set(bindings.begin(), bindings.end())) {
    Global image, sampler;
    for (const Global global : module.globals.keys()) {
      const Annotations& notes = module.globals[global].annotations;
      const uint32_t kind = kind_of(module, global);
      if (decoration_number(notes, spv::DecorationBinding) != binding ||
          decoration_number(notes, spv::DecorationDescriptorSet) != set ||
          (kind != spv::OpTypeImage && kind != spv::OpTypeSampler))
        continue;
      if (std::exchange(kind == spv::OpTypeImage ? image : sampler, replaced.emplace_back(global)))
        fail("cannot combine at binding {}.{}: it has two images or two samplers", set, binding);
    }
    if (sampler && !image)
      fail("cannot combine at binding {}.{}: it has a sampler and no image", set, binding);
    if (!image) continue;
    const Type combined =
        module.types.intern({.kind = TypeKind::carried,
                             .carried = {spv::OpTypeSampledImage, {Operand::of(handle_in(module, image))}}});
    twins[image] = add_twin(module, image, combined, "");
    if (sampler) twins[sampler] = twins[image];
  }
  const auto twin_of = [&](Global variable) { return twins.contains(variable) ? twins[variable] : Global(); };
  edit_functions(module, [&](Editor& edit, Value value) {
    const Inst& inst = edit.old[value];
    if (const Global image = loaded_variable(edit, inst);
        twin_of(image) && kind_of(module, image) == spv::OpTypeImage) {
      const Value combined = load_from_twin(edit, inst, twin_of(image));
      return edit.replace(
          value, edit.pure(spv::OpImage, inst.type, std::array{combined}, inst.flags & flag::kNonUniform));
    }
    if (carried_opcode(module, inst) != spv::OpSampledImage || inst.arg_count != 2) return false;
    const Inst &image = edit.old[inst.arg(0)], &sampler = edit.old[inst.arg(1)];
    const Global twin = twin_of(loaded_variable(edit, image));
    if (!twin || twin != twin_of(loaded_variable(edit, sampler)) || handle_in(module, twin) != inst.type ||
        path_of(edit.old, image.arg(0)) != path_of(edit.old, sampler.arg(0)))
      return false;
    return edit.replace(value, load_from_twin(edit, image, twin));
  });
  retire_replaced(module, replaced, "combine");
}

void split_samplers(Module& module) {
  std::map<Global, std::array<Global, 2>> twins;
  std::vector<Global> replaced;
  for (const Global global : module.globals.keys()) {
    if (kind_of(module, global) != spv::OpTypeSampledImage) continue;
    const Type image(module.types[handle_in(module, global)].carried.operands[0].word);
    const Type sampler = module.types.intern({.kind = TypeKind::carried, .carried = {spv::OpTypeSampler}});
    twins[replaced.emplace_back(global)] = {add_twin(module, global, image, "_image"),
                                            add_twin(module, global, sampler, "_sampler")};
  }
  edit_functions(module, [&](Editor& edit, Value value) {
    const Inst& inst = edit.old[value];
    const bool takes_image = carried_opcode(module, inst) == spv::OpImage && inst.arg_count == 1;
    const Inst& load = takes_image ? edit.old[inst.arg(0)] : inst;
    const auto twin = twins.find(loaded_variable(edit, load));
    if (twin == twins.end()) return false;
    const Value image = load_from_twin(edit, load, twin->second[0]);
    if (takes_image) return edit.replace(value, image);
    const Value sampler = load_from_twin(edit, load, twin->second[1]);
    return edit.replace(value, edit.pure(spv::OpSampledImage, inst.type, std::array{image, sampler},
                                         inst.flags & flag::kNonUniform));
  });
  retire_replaced(module, replaced, "split");
}

}  // namespace satura
