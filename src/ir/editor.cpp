#include "ir/editor.h"

namespace satura {

Value Editor::add(Op op, Type type, std::span<const Value> args, uint64_t imm, Flags flags) {
  if (type && module.types[type].is_signed) flags |= flag::kSigned;
  return body.add({.op = op,
                   .flags = flags,
                   .type = type ? module.types[type].signless : type,
                   .imm = imm,
                   .origin = is_leaf(op) ? Origin() : origin},
                  args);
}

Value Editor::access(Value base, std::span<const Value> indices, Type pointee, Flags flags) {
  if (indices.empty()) return base;
  Values args = {base};
  args.insert(args.end(), indices.begin(), indices.end());
  return add(Op::access, module.types.pointer(type_of(base).storage, pointee), args, 0, flags);
}

Value Editor::load(Value pointer, Flags flags) {
  return add(Op::load, type_of(pointer).element, std::array{pointer}, Form().index, flags);
}

void Editor::store(Value pointer, Value value) {
  add(Op::store, {}, std::array{pointer, value}, Form().index);
}

Value Editor::extract(Value whole, uint32_t member) {
  return add(Op::extract, type_of(whole).member(member), std::array{whole}, member);
}

Value Editor::pure(uint32_t opcode, Type result, std::span<const Value> args, Flags flags) {
  FormInfo form{.inst = {opcode}, .result = result, .effects = {}};
  for (const Value arg : args) form.inst.operands.push_back(Operand::value(body[arg].type));
  return add(Op::carried, result, args, module.forms.intern(form).index, flags);
}

Value Editor::with_form(Inst inst, const FormInfo& form, std::span<const Value> args) {
  inst.imm = module.forms.intern(form).index;
  return body.add(inst, args);
}

}  // namespace satura
