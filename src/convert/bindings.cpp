#include "convert/bindings.h"

#include <algorithm>

#include "convert/retire.h"
#include "ir/spirv_names.h"
#include "ir/variables.h"

namespace satura {

void switch_descriptor_set(Module& module, uint32_t from, uint32_t to) {
  for (const Global global : module.globals.keys()) {
    if (decoration_number(module.globals[global].annotations, spv::DecorationDescriptorSet) == from)
      set_decoration(module.globals.edit(global).annotations, spv::DecorationDescriptorSet, to);
  }
}

void resolve_binding_conflicts(Module& module) {
  const auto number = [&](Global variable, uint32_t decoration) {
    return decoration_number(module.globals[variable].annotations, decoration).value_or(0);
  };
  std::vector<Global> in_order;
  for (const Global global : module.globals.keys()) {
    if (is_descriptor(module.globals[global])) in_order.push_back(global);
  }
  std::ranges::stable_sort(in_order, {}, [&](Global variable) {
    const Type type = innermost_element(module.types, module.types[module.globals[variable].type].element);
    return std::tuple(number(variable, spv::DecorationDescriptorSet),
                      number(variable, spv::DecorationBinding),
                      type && module.types[type].carried.opcode == spv::OpTypeSampler);
  });

  struct User {
    std::set<Global> variables;
    Global latest;
  };
  std::vector<User> users;
  users.reserve(module.entry_points.size());
  // WGSL's `_ = texture;` is a use.
  for (const EntryPoint& entry : module.entry_points)
    users.push_back({variables_used_by(module, entry.function, true)});
  // All entry points agree on the order, so each variable need only lie above its predecessor in each.
  for (const Global variable : in_order) {
    for (User& user : users) {
      const Global previous =
          user.variables.contains(variable) ? std::exchange(user.latest, variable) : Global();
      if (previous &&
          number(previous, spv::DecorationDescriptorSet) == number(variable, spv::DecorationDescriptorSet) &&
          number(previous, spv::DecorationBinding) >= number(variable, spv::DecorationBinding))
        set_decoration(module.globals.edit(variable).annotations, spv::DecorationBinding,
                       number(previous, spv::DecorationBinding) + 1);
    }
  }
}

}  // namespace satura
