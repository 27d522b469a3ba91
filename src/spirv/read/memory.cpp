// Variables, access chains, loads and stores.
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
  if (result.origin && has_decoration(module_.origins[result.origin].annotations, spv::DecorationVolatile)) {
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
  while (body_[pointer].op == Op::access || body_[pointer].op == Op::copy) pointer = body_[pointer].arg(0);
  const Inst& root = body_[pointer];
  if (root.op == Op::variable) return root.flags & flag::kOrdered;
  if (!terms_.has_ordered_memory()) return {};
  // A pointer of unknown origin may lead to any of that memory.
  const bool is_ordered =
      root.op == Op::global ? terms_.is_ordered(root.global()) : !is_private(type_of(pointer));
  return is_ordered ? flag::kOrdered : Flags();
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
    constexpr uint32_t kHarmless = uint32_t{spv::MemoryAccessAlignedMask} | spv::MemoryAccessNontemporalMask;
    result.imm = form_of(inst, count).index;
    if ((inst[count] & ~kHarmless) != 0)
      result.flags |= flag::kOrdered | (is_load ? flag::kGuarded : Flags());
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
