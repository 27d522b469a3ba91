#include "passes/local_decorations.h"

#include <algorithm>

#include "analysis/variable_uses.h"
#include "ir/spirv_names.h"

namespace satura {
namespace {

Carried decoration(uint32_t number) { return {spv::OpDecorate, {Operand::literal(number)}}; }

bool is_decorated(const Module& module, const Inst& inst, uint32_t number) {
  return inst.origin && has_decoration(module.origins[inst.origin].annotations, number);
}

// Other instructions may share the origin.
Annotations& own_annotations(Module& module, Inst& inst) {
  inst.origin = module.origins.add(inst.origin ? module.origins[inst.origin] : OriginInfo());
  return module.origins[inst.origin].annotations;
}

bool is_read_only_local(const Module& module, const Inst& root) {
  return root.op == Op::variable && is_decorated(module, root, spv::DecorationNonWritable);
}

void mend_non_writable(Module& module, Body& body) {
  for (const VariableUses& uses : find_variable_uses(module, body, is_read_only_local)) {
    Inst& variable = body.edit(uses.root);
    // Any other first value takes a store.
    const bool has_initializer = variable.arg_count != 0 && (body[variable.arg(0)].op == Op::constant ||
                                                             body[variable.arg(0)].op == Op::global);
    if (uses.escapes || !uses.stores.empty() || (variable.arg_count != 0 && !has_initializer))
      std::erase(own_annotations(module, variable), decoration(spv::DecorationNonWritable));
  }
}

// Or an array of them.
bool is_physical_pointer(const Module& module, Type type) {
  while (type && module.types[type].kind == TypeKind::array) type = module.types[type].element;
  return type && module.types[type].kind == TypeKind::pointer &&
         module.types[type].storage == spv::StorageClassPhysicalStorageBuffer;
}

void declare_aliasing(Module& module, Inst& inst) {
  const auto require = [&](uint32_t aliased, uint32_t restricted) {
    if (!is_decorated(module, inst, aliased) && !is_decorated(module, inst, restricted))
      own_annotations(module, inst).push_back(decoration(aliased));
  };
  const TypeInfo& type = module.types[inst.type];
  if (is_physical_pointer(module, inst.type)) require(spv::DecorationAliased, spv::DecorationRestrict);
  if (type.kind == TypeKind::pointer && is_physical_pointer(module, type.element))
    require(spv::DecorationAliasedPointer, spv::DecorationRestrictPointer);
}

}  // namespace

void mend_local_decorations(Module& module, Function& function) {
  Body& body = function.body;
  if (body.may_hold(Op::variable)) mend_non_writable(module, body);
  if (!module.has_capability(spv::CapabilityPhysicalStorageBufferAddresses)) return;
  for (const Value value : body.values()) {
    if (body[value].op == Op::variable || value.index < function.parameters.size())
      declare_aliasing(module, body.edit(value));
  }
}

}  // namespace satura
