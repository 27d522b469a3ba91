#include "text/inference.h"

#include <algorithm>

namespace satura::text {
namespace {

Type member_or_none(const Types& types, Type type, uint64_t index) {
  if (!type) return {};
  const TypeInfo& info = types[type];
  if (info.kind == TypeKind::structure) return index < info.count ? info.members[index] : Type();
  return info.kind == TypeKind::pointer ? Type() : info.element;
}

Type pointee_or_none(const Types& types, Type type) {
  return type && types[type].kind == TypeKind::pointer ? types[type].element : Type();
}

Numeric arithmetic_literal(const Types& types, const Inst& inst, std::span<const Type> args, size_t i,
                           Numeric literal) {
  const OpInfo& op = info(inst.op);
  if (args.size() != op.arity) return literal;
  const Shape shape = op.operand_shapes[i];
  if (shape.sort != Sort::none) literal = Numeric::natural(shape.sort, literal.lanes);
  if (shape.bits != Shape::kShared && shape.bits < Shape::kAny) literal.bits = shape.bits;
  if (shape.lanes != Shape::kShared && shape.lanes < Shape::kAny) literal.lanes = shape.lanes;

  const auto agree_with = [&](Shape other, Type type) {
    if (!type || types[type].sort == Sort::none) return;
    if (shape.lanes == Shape::kShared && other.lanes == Shape::kShared) literal.lanes = types[type].lanes;
    if (shape.bits != Shape::kShared || other.bits != Shape::kShared) return;
    if (shape.sort == Sort::none) literal.sort = types[type].sort;
    if (literal.sort == types[type].sort) literal.bits = types[type].bits;
  };
  agree_with(op.result, inst.type);
  for (size_t k = 0; k < args.size(); ++k) agree_with(op.operand_shapes[k], args[k]);
  return literal;
}

Type wanted_by_structure(const Module& module, const Inst& inst, std::span<const Type> args, size_t i) {
  const Types& types = module.types;
  switch (inst.op) {
    case Op::copy: return inst.type;
    case Op::construct: return member_or_none(types, inst.type, i);
    case Op::insert: return member_or_none(types, args[0], inst.imm);
    case Op::variable: return pointee_or_none(types, inst.type);
    case Op::store: return pointee_or_none(types, args[0]);
    case Op::swizzle: {
      const auto typed = std::ranges::find_if(args, [](Type type) { return static_cast<bool>(type); });
      const Type like = typed == args.end() ? inst.type : *typed;
      return like ? types[like].scalar : Type();
    }
    case Op::call: {
      const std::vector<Type>& parameters = module.functions[inst.callee()].parameters;
      return i < parameters.size() ? parameters[i] : Type();
    }
    default: return {};
  }
}

Type reached_by_access(const Module& module, const Body& body, const Inst& inst) {
  Type reached = pointee_or_none(module.types, body[inst.arg(0)].type);
  for (const Value index : inst.args().subspan(1)) {
    const bool is_number =
        body[index].op == Op::constant && !module.globals[body[index].global()].lanes.empty();
    reached =
        member_or_none(module.types, reached, is_number ? module.globals[body[index].global()].lanes[0] : 0);
  }
  return reached;
}

}  // namespace

Numeric numeric_or(const Types& types, Type type, Numeric otherwise) {
  if (!type || !types[type].is_scalar_or_vector()) return otherwise;
  return {types[type].sort, types[type].bits, types[type].lanes};
}

Numeric literal_type(const Module& module, const Inst& inst, std::span<const Type> args, size_t i,
                     Numeric natural) {
  if (is_arithmetic(inst.op)) return arithmetic_literal(module.types, inst, args, i, natural);
  return numeric_or(module.types, wanted_by_structure(module, inst, args, i), natural);
}

Type type_from_operands(const Module& module, const Body& body, const Inst& inst) {
  const Types& types = module.types;
  const auto as_value = [&](Type type) {
    return type && types[type].kind != TypeKind::void_ ? types[type].signless : Type();
  };
  if (inst.op == Op::call) return as_value(module.functions[inst.callee()].result);
  if (inst.arg_count == 0) return {};
  const Type first = body[inst.arg(0)].type;
  switch (inst.op) {
    case Op::copy:
    case Op::insert: return first;
    case Op::extract: return as_value(member_or_none(types, first, inst.imm));
    case Op::load: return as_value(pointee_or_none(types, first));
    case Op::access: return reached_by_access(module, body, inst);
    default: return {};
  }
}

}  // namespace satura::text
