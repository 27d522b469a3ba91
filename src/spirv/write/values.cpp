#include "spirv/write/values.h"

#include "ir/consumers.h"
#include "ir/opaque_types.h"
#include "ir/spirv_names.h"
#include "support/bits.h"

namespace satura {

ValueWriter::ValueWriter(Module& module, const Function& function, Declarations& declarations,
                         const Selection& selection, MoveModes move_modes)
    : module_(module),
      function_(function),
      body_(function.body),
      declarations_(declarations),
      selection_(selection),
      move_modes_(move_modes),
      signs_(choose_signs(module, function)),
      slots_(body_.size()) {
  code.reserve(4 * size_t{body_.size()});
  find_intermediates();
}

void ValueWriter::write(Value value) {
  // Pointers and images are made again at their users, where their own line would only split the user's.
  const Inst& inst = body_[value];
  const bool follows_user =
      inst.op == Op::access || (inst.type && is_handle(type_of(value)) && !inst.is_pinned());
  if (!follows_user) set_position(inst.origin);
  slots_[value].ids[0] = compute(value);
  write_bindings(value);
}

uint32_t ValueWriter::compute(Value value) {
  const Inst& inst = body_[value];
  switch (inst.op) {
    case Op::swizzle: return swizzle(value);
    case Op::extract: return extract(value);
    case Op::access: return access(value);
    case Op::variable: return variable(value);
    case Op::carried:
    case Op::halt: return carried(value);
    case Op::construct: return emit(spv::OpCompositeConstruct, value, operands(value));
    case Op::copy: {
      const Value source = inst.arg(0);
      const bool changes_sign = !is_leaf(body_[source].op) && signs_[source] != signs_[value];
      return emit(changes_sign ? spv::OpBitcast : spv::OpCopyObject, value,
                  std::array{id(source, changes_sign ? Sign::any : signs_[value])});
    }
    case Op::insert: {
      const Ids words = operands(value);
      return emit(spv::OpCompositeInsert, value,
                  std::array{words[1], words[0], static_cast<uint32_t>(inst.imm)});
    }
    case Op::load:
    case Op::store: {
      Ids words = operands(value);
      if (inst.form()) {
        for (const Operand& operand : module_.forms[inst.form()].inst.operands)
          words.push_back(declarations_.id(operand));
      }
      return emit(inst.op == Op::load ? spv::OpLoad : spv::OpStore, value, words);
    }
    case Op::call: {
      Ids words = operands(value);
      words.insert(words.begin(), declarations_.id(inst.callee()));
      if (inst.type) return emit(spv::OpFunctionCall, value, words);
      return emit_part(spv::OpFunctionCall, declarations_.id(module_.types.void_type()), {}, words);
    }
    case Op::return_:
      return emit(inst.arg_count == 0 ? spv::OpReturn : spv::OpReturnValue, value, operands(value));
    case Op::unreachable: return emit(spv::OpUnreachable, value, {});
    case Op::discard: return emit(spv::OpKill, value, {});
    default: return arithmetic(value);
  }
}

Ids ValueWriter::operands(Value value) {
  const Inst& inst = body_[value];
  Ids words;
  if (!cares_for_signs(inst.op)) {
    for (const Value arg : inst.args()) words.push_back(id(arg));
    return words;
  }
  const auto wanted = wanted_signs(module_, function_, inst);
  for (size_t i = 0; i < inst.arg_count; ++i) {
    words.push_back(id(inst.arg(i), wanted[i] == Sign::of_result ? signs_[value] : wanted[i]));
  }
  return words;
}

uint32_t ValueWriter::arithmetic(Value value) {
  const Inst& inst = body_[value];
  if (inst.op == Op::fmul && !type_of(value).is_scalar()) {
    const size_t first = selection_.is_absorbed(inst.arg(0)) ? 0 : 1;
    for (const size_t i : {first, 1 - first}) {
      const uint32_t factor = splat_id(inst.arg(i));
      if (factor != 0) return emit(spv::OpVectorTimesScalar, value, std::array{id(inst.arg(1 - i)), factor});
    }
  }
  if (inst.op == Op::select && selection_.is_absorbed(inst.arg(0))) {
    const Sign sign = signs_[value];
    return emit(spv::OpSelect, value,
                std::array{splat_id(inst.arg(0)), id(inst.arg(1), sign), id(inst.arg(2), sign)});
  }

  Ids words = operands(value);
  const Encoding encoding = info(inst.op).encoding;
  if (encoding.set == Encoding::Set::glsl) {
    words.insert(words.begin(), {declarations_.glsl_set(), encoding.opcode});
    return emit(spv::OpExtInst, value, words);
  }
  const bool narrows_to_signed = inst.op == Op::u2u && signs_[value] == Sign::signed_;
  return emit(narrows_to_signed ? uint32_t{spv::OpSConvert} : encoding.opcode, value, words);
}

uint32_t ValueWriter::access(Value value) {
  const Inst& inst = body_[value];
  Ids words = {id(inst.arg(0))};
  for (const Value index : inst.args().subspan(1)) {
    // A negative constant is invalid even in code that never runs.
    const bool is_negative =
        body_[index].op == Op::constant &&
        sign_extend(module_.globals[body_[index].global()].lanes[0], type_of(index).bits) < 0;
    words.push_back(id(index, is_negative ? Sign::unsigned_ : Sign::any));
  }
  return emit(inst.imm != 0 ? spv::OpInBoundsAccessChain : spv::OpAccessChain, value, words);
}

uint32_t ValueWriter::variable(Value value) {
  const Inst& inst = body_[value];
  Ids words = operands(value);
  const uint32_t type = type_id(value);
  const uint32_t result = define(value);
  // Further in, it may be reached again after a store.
  const bool is_set_once =
      scopes_.size() == 1 ||
      (inst.origin && has_decoration(module_.origins[inst.origin].annotations, spv::DecorationNonWritable));
  if (!words.empty() &&
      (!is_set_once || !is_leaf(body_[inst.arg(0)].op) || body_[inst.arg(0)].op == Op::undef)) {
    code.add(spv::OpStore, {result, words[0]});
    words.clear();
  }
  variables.add(spv::OpVariable, {type, result, spv::StorageClassFunction}, words);
  return result;
}

uint32_t ValueWriter::carried(Value value) {
  const FormInfo& form = module_.forms[body_[value].form()];
  const Ids args = operands(value);
  if (!may_use(module_, feature::kLoneLayeredCoordinate)) declare_plane_coordinate(form);
  Ids words;
  size_t used = 0;
  for (const Operand& operand : form.inst.operands) {
    words.push_back(operand.kind == Operand::Kind::value ? args[used++] : declarations_.id(operand));
  }
  if (body_[value].type || !form.result) return emit(form.inst.opcode, value, words);
  return emit_part(form.inst.opcode, declarations_.id(form.result), {}, words);
}

// wgpu splits the layer off a coordinate, and looks for the type of the rest among those declared.
void ValueWriter::declare_plane_coordinate(const FormInfo& form) {
  const uint32_t opcode = form.inst.opcode;
  if (opcode != spv::OpImageFetch && opcode != spv::OpImageRead && opcode != spv::OpImageWrite &&
      opcode != spv::OpImageTexelPointer)
    return;
  if (form.inst.operands[0].kind != Operand::Kind::value ||
      form.inst.operands[1].kind != Operand::Kind::value)
    return;
  const TypeInfo* image = &module_.types[Type(form.inst.operands[0].word)];
  if (image->kind == TypeKind::pointer) image = &module_.types[image->element];
  const Type coordinate(form.inst.operands[1].word);
  if (image->carried.opcode != spv::OpTypeImage || !module_.types[coordinate].is_scalar_or_vector()) return;
  const uint32_t dim = image->carried.operands[1].word;
  const uint32_t lanes = dim == spv::Dim2D ? 2 : dim == spv::Dim3D || dim == spv::DimCube ? 3 : 1;
  const TypeInfo& given = module_.types[coordinate];
  if (lanes < given.lanes)
    declarations_.id(module_.types.numeric(given.sort, given.bits, lanes, given.is_signed));
}

uint32_t ValueWriter::emit(uint32_t opcode, Value value, std::span<const uint32_t> operands) {
  if (!body_[value].type) {
    code.add(opcode, {}, operands);
    return 0;
  }
  const uint32_t type = type_id(value);
  const uint32_t result = define(value);
  code.add(opcode, {type, result}, operands);
  return result;
}

uint32_t ValueWriter::emit_part(uint32_t opcode, uint32_t type, Flags flags,
                                std::span<const uint32_t> operands) {
  const uint32_t result = declarations_.fresh_id();
  code.add(opcode, {type, result}, operands);
  decorate(result, Op::nop, flags);
  return result;
}

}  // namespace satura
