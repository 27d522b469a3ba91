#include "spirv/write/function.h"

#include "ir/spirv_names.h"
#include "spirv/write/control_flow.h"

namespace satura {
namespace {

Type signature_of(Module& module, const Function& function) {
  TypeInfo signature{.kind = TypeKind::carried,
                     .carried = {spv::OpTypeFunction, {Operand::of(function.result)}}};
  for (const Type parameter : function.parameters)
    signature.carried.operands.push_back(Operand::of(parameter));
  return module.types.intern(std::move(signature));
}

}  // namespace

void write_function(Module& module, FunctionId id, Unused unused, MoveModes move_modes,
                    Declarations& declarations, Words& out) {
  const Function& function = module.functions[id];
  const Constructs constructs(module, function.body);
  const Selection selection(module, function.body, constructs, unused);
  ValueWriter values(module, function, declarations, selection, move_modes);

  const uint32_t result = declarations.id(id);
  for (const Carried& note : function.annotations) declarations.annotate(result, note, out);
  out.add(spv::OpFunction, {declarations.id(function.result), result, function.control,
                            declarations.id(signature_of(module, function))});
  for (const Value param : function.body.parameters()) {
    out.add(spv::OpFunctionParameter,
            {declarations.id(function.parameters[param.index]), values.define(param)});
  }

  if (function.has_body()) {
    const uint32_t entry = declarations.fresh_id();
    if (function.debug_definition) values.write_debug(function.debug_definition);
    for (const Value param : function.body.parameters()) values.write_bindings(param);
    write_control_flow(module, function.body, constructs, selection, declarations, values, entry);
    out.add(spv::OpLabel, {entry});
    out.append(values.variables);
    out.append(values.code);
  }
  out.add(spv::OpFunctionEnd, {});
}

}  // namespace satura
