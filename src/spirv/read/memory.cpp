// Variables, access chains, loads and stores.
#include <algorithm>
#include <array>

#include "ir/opaque_types.h"
#include "ir/spirv_names.h"
#include "spirv/read/translator.h"

namespace satura {
namespace {

bool is_private(const TypeInfo& pointer) {
  return pointer.storage == spv::StorageClassFunction || pointer.storage == spv::StorageClassPrivate;
}

}  // namespace

Value Translator::variable(const Instruction& inst, Inst result) {
  if (inst[0] != spv::StorageClassFunction) fail("a variable in a function needs the Function storage class");
  result.op = Op::variable;
  if (result.origin && is_volatile_or_coherent(module_.origins[result.origin].annotations)) {
    result.flags |= flag::kOrdered;
  }
  if (inst.operands.size() == 1) return add(result);
  inst.expect_operands(2);
  const Value initializer = value(inst[1]);
  return add(result, std::span(&initializer, 1));
}

Value Translator::access(const Instruction& inst, Inst result) {
  SmallVector<Value> args = {value(inst[0])};
  if (type_of(args[0]).kind == TypeKind::carried) return {};
  for (const uint32_t id : inst.from(1)) args.push_back(value(id));
  result.op = Op::access;
  result.imm = inst.opcode() == spv::OpInBoundsAccessChain ? 1 : 0;
  return add(result, args);
}

Flags Translator::access_flags(Value pointer) const {
  return order_.is_ordered(body_[root_of(body_, pointer)]) ? flag::kOrdered : Flags();
}

// What a sample, fetch or read of texels does beyond its opcode's effects.
Effects Translator::texel_effects(const FormInfo& form, Value image) const {
  constexpr uint32_t kCommunicates = uint32_t{spv::ImageOperandsMakeTexelVisibleMask} |
                                     spv::ImageOperandsNonPrivateTexelMask |
                                     spv::ImageOperandsVolatileTexelMask;
  // Only ids come before the mask of image operands.
  const auto mask = std::ranges::find(form.inst.operands, Operand::Kind::literal, &Operand::kind);
  const bool is_storage = form.inst.opcode == spv::OpImageRead || form.inst.opcode == spv::OpImageSparseRead;
  const Inst& origin = body_[origin_of_image(module_, body_, image)];
  if ((mask != form.inst.operands.end() && (mask->word & kCommunicates) != 0) ||
      ((is_storage || origin.op == Op::global) && order_.is_ordered(origin)))
    return effect::kReads | effect::kWrites;
  return order_.is_aliased(origin) ? effect::kReads : Effects();
}

Value Translator::load_or_store(const Instruction& inst, Inst result) {
  const bool is_load = inst.opcode() == spv::OpLoad;
  const size_t count = is_load ? 1 : 2;
  std::array<Value, 2> args = {value(inst[0]), is_load ? Value() : value(inst[1])};
  const TypeInfo& pointer = type_of(args[0]);
  if (pointer.kind == TypeKind::carried) return {};

  result.op = is_load ? Op::load : Op::store;
  result.imm = Form().index;
  // What marks an image as coherent is about its texels, not about the descriptor.
  const bool is_descriptor =
      is_load && pointer.storage == spv::StorageClassUniformConstant && is_handle(module_.types[result.type]);
  if (!is_descriptor) result.flags |= access_flags(args[0]) | (is_load ? flag::kGuarded : Flags());
  if (inst.operands.size() > count && inst[count] != spv::MemoryAccessMaskNone) {
    result.imm = form_of(inst, count).index;
    if (orders_access(inst[count])) result.flags |= flag::kOrdered | (is_load ? flag::kGuarded : Flags());
  }
  return add(result, std::span(args).first(count));
}

// A copy to or from a local becomes a load and a store, so that the local can become values.
Value Translator::copy_memory(const Instruction& inst) {
  const Value target = value(inst[0]);
  const Value source = value(inst[1]);
  const TypeInfo& to = type_of(target);
  const TypeInfo& from = type_of(source);
  if (inst.operands.size() != 2 || to.kind != TypeKind::pointer || from.kind != TypeKind::pointer ||
      to.element != from.element || (!is_private(to) && !is_private(from))) {
    return {};
  }
  const Inst load{.op = Op::load,
                  .flags = flag::kGuarded | access_flags(source),
                  .type = module_.types[from.element].signless,
                  .imm = Form().index};
  const std::array args = {target, add(load, std::span(&source, 1))};
  return add({.op = Op::store, .flags = access_flags(target), .imm = Form().index}, args);
}

}  // namespace satura
