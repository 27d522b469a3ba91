// The id that stands for a value where it is used: its own, or that of a copy that is made on demand.
#include <set>
#include <utility>

#include "ir/consumers.h"
#include "ir/spirv_names.h"
#include "spirv/write/values.h"

namespace satura {
namespace {

// Whether every consumer takes an OpConstantNull of the type.
bool has_zero(const Module& module, Type root) {
  std::set<Type> seen;
  for (SmallVector<Type> work = {root}; !work.empty();) {
    const Type type = work.back();
    work.pop_back();
    const TypeInfo& info = module.types[type];
    if (info.sort != Sort::none ? !module.allows_arithmetic(type) : !info.is_aggregate() || info.count == 0)
      return false;
    if (info.sort != Sort::none || !seen.insert(type).second) continue;
    if (info.element) work.push_back(info.element);
    work.insert(work.end(), info.members.begin(), info.members.end());
  }
  return true;
}

Global undefined_value(Module& module, Type type) {
  return may_use(module, feature::kUndef) || !has_zero(module, type) ? module.globals.undef(type)
                                                                     : module.zero(type);
}

}  // namespace

void ValueWriter::open_scope() {
  scopes_.push_back(static_cast<uint32_t>(is_scope_open_.size()));
  is_scope_open_.push_back(1);
}

void ValueWriter::close_scope() {
  is_scope_open_[scopes_.back()] = 0;
  scopes_.pop_back();
}

uint32_t ValueWriter::find_copy(Value value, uint8_t tag) {
  for (uint32_t* link = &slots_[value].first_copy; *link != 0;) {
    Copy& copy = copies_[*link];
    if (is_scope_open_[copy.scope] == 0) {
      *link = copy.next;
    } else if (copy.tag == tag) {
      return copy.id;
    } else {
      link = &copy.next;
    }
  }
  return 0;
}

uint32_t ValueWriter::keep_copy(Value value, uint8_t tag, uint32_t copy, uint32_t scope) {
  copies_.push_back(
      {copy, scope, std::exchange(slots_[value].first_copy, static_cast<uint32_t>(copies_.size())), tag});
  return copy;
}

uint32_t ValueWriter::id(Value value, Sign sign) {
  const Inst& inst = body_[value];
  if (inst.op == Op::constant || inst.op == Op::undef) {
    uint32_t& known = slots_[value].ids[static_cast<size_t>(sign)];
    return known != 0 ? known : known = leaf_id(inst, sign);
  }
  const uint32_t own = inst.op == Op::global ? declarations_.id(inst.global()) : slots_[value].ids[0];
  if (own == 0) fail<InternalError>("a value is used before it is written");
  const bool fits = sign == Sign::any || sign == signs_[value] || type_of(value).sort != Sort::integer;
  return fits ? own : change_sign(value, own, sign);
}

uint32_t ValueWriter::leaf_id(const Inst& leaf, Sign sign) {
  const auto variant = [&](bool is_signed) {
    const Type type = module_.types.with_sign(leaf.type, is_signed);
    return leaf.op == Op::undef ? undefined_value(module_, type) : module_.retype(leaf.global(), type);
  };
  if (sign == Sign::any && !may_use(module_, feature::kUnsigned)) sign = Sign::signed_;
  if (sign != Sign::any || module_.types[leaf.type].sort != Sort::integer) {
    return declarations_.id(variant(sign == Sign::signed_));
  }
  // Whichever needs the fewest new declarations.
  if (leaf.op == Op::constant && declarations_.is_declared(Operand::of(leaf.global()))) {
    return declarations_.id(leaf.global());
  }
  const bool is_signed = declarations_.is_declared(Operand::of(variant(true))) ||
                         (!declarations_.is_declared(Operand::of(leaf.type)) &&
                          declarations_.is_declared(Operand::of(module_.types.with_sign(leaf.type, true))));
  return declarations_.id(variant(is_signed));
}

uint32_t ValueWriter::undef_id(Value value) {
  return leaf_id({.op = Op::undef, .type = body_[value].type}, signs_[value]);
}

uint32_t ValueWriter::integer_id(uint64_t number) {
  const Type type = module_.types.numeric(Sort::integer, 32);
  const Global constant = module_.globals.numeric(type, std::span(&number, 1));
  return leaf_id({.op = Op::constant, .type = type, .imm = constant.index}, Sign::any);
}

uint32_t ValueWriter::change_sign(Value value, uint32_t own, Sign sign) {
  if (const uint32_t known = find_copy(value, kOtherSign)) return known;
  const Inst& inst = body_[value];
  uint32_t opcode = spv::OpBitcast;
  if (!module_.allows_arithmetic(inst.type)) {
    // Such a type can only be widened and narrowed.
    const Type wide = module_.types.numeric(Sort::integer, 32, type_of(value).lanes);
    own = emit_part(spv::OpUConvert, declarations_.id(wide), {}, std::array{own});
    opcode = sign == Sign::signed_ ? spv::OpSConvert : spv::OpUConvert;
  }
  const uint32_t made =
      emit_part(opcode, type_id(inst.type, sign), inst.flags & flag::kNonUniform, std::array{own});
  return keep_copy(value, kOtherSign, made, scopes_.back());
}

}  // namespace satura
