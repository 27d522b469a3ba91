#include "passes/walk/carried_moves.h"

#include <array>

#include "ir/opaque_types.h"
#include "ir/scalar.h"
#include "ir/verify_types.h"

namespace satura {
namespace {

// Aggregates differ between a logical copy and its original, so it may take several steps to one type.
Value member_of_original(Builder& builder, const Inst& extract, Value whole) {
  constexpr size_t kMostSteps = 8;
  const Module& module = builder.module();
  const Body& body = builder.body();
  SmallVector<uint64_t> path = {extract.imm};
  for (; body[whole].op == Op::extract && path.size() < kMostSteps; whole = body[whole].arg(0))
    path.insert(path.begin(), body[whole].imm);
  if (body[whole].op != Op::carried || body[whole].arg_count != 1 ||
      module.forms[body[whole].form()].inst.opcode != spv::OpCopyLogical)
    return {};

  Value part = body[whole].arg(0);
  SmallVector<Type> types = {body[part].type};
  for (const uint64_t index : path) {
    const TypeInfo& outer = module.types[types.back()];
    if (!outer.is_aggregate() || index >= outer.count) return {};
    types.push_back(module.types[outer.member(index)].signless);
  }
  if (types.back() != extract.type) return {};
  for (size_t i = 0; i < path.size(); ++i) {
    const Flags flags = i + 1 == path.size() ? extract.flags : Flags();
    part = builder.build({Op::extract, flags, types[i + 1], path[i], extract.origin}, {part});
  }
  return part;
}

}  // namespace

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
  if (const Value member = member_of_original(builder, extract, whole)) return member;
  const Inst source = builder.body()[whole];
  if (source.op == Op::load && !is_plain_data(module.types, extract.type) &&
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
