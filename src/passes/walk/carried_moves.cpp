#include "passes/walk/carried_moves.h"

#include <array>

#include "ir/opaque_types.h"
#include "ir/scalar.h"
#include "ir/verify_types.h"

namespace satura {

bool is_carried_select(const Module& module, const Inst& inst) {
  const FormInfo& form = module.forms[inst.form()];
  // Nothing has checked the types of a carried instruction against each other.
  return form.inst.opcode == spv::OpSelect && !form.effects.has_any(effect::kObservable) &&
         inst.arg_count == 3 && is_same_value_type(module.types, Type(form.inst.operands[1].word), inst.type);
}

Value choose(Builder& builder, std::span<const Value> args) {
  const Body& body = builder.body();
  if (body[args[1]].type != body[args[2]].type) return {};
  if (args[1] == args[2]) return args[1];
  if (body[args[0]].op != Op::constant || !builder.type_of(args[0]).is_scalar()) return {};
  return args[Scalar(builder.module(), body, args[0]).as_bool() ? 1 : 2];
}

Value extract_through_copies(Builder& builder, const Inst& extract, Value whole) {
  Module& module = builder.module();
  const Inst source = builder.body()[whole];
  if (source.op == Op::carried && source.arg_count == 1 &&
      module.forms[source.form()].inst.opcode == spv::OpCopyLogical) {
    const TypeInfo& original = builder.type_of(source.arg(0));
    if (original.is_aggregate() && extract.imm < original.count &&
        module.types[original.member(extract.imm)].signless == extract.type)
      whole = source.arg(0);
  } else if (source.op == Op::load && !is_plain_data(module.types, extract.type) &&
             builder.type_of(source.arg(0)).storage == spv::StorageClassUniformConstant) {
    const Value index = builder.constant(module.types.numeric(Sort::integer, 32), std::array{extract.imm});
    const Type pointer = module.types.pointer(spv::StorageClassUniformConstant, extract.type);
    const Flags flags = source.flags & flag::kNonUniform;
    return builder.build(
        {Op::load, flags, extract.type, Form().index, extract.origin},
        {builder.build({Op::access, flags, pointer, 0, extract.origin}, {source.arg(0), index})});
  }
  return builder.build(extract, {whole});
}

}  // namespace satura
