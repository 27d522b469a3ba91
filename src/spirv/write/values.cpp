#include "spirv/write/values.h"

#include <utility>

#include "ir/spirv_names.h"
#include "spirv/fast_math.h"
#include "spirv/instruction_sets.h"
#include "support/bits.h"

namespace satura {

ValueWriter::ValueWriter(Module& module, const Function& function, Declarations& declarations,
                         const Selection& selection)
    : module_(module),
      function_(function),
      body_(function.body),
      declarations_(declarations),
      selection_(selection),
      signs_(choose_signs(module, function)),
      slots_(body_.size()) {
  code.reserve(4 * size_t{body_.size()});
  // A rewrite gives its origin to all that it makes, and only the last of those is the source's value.
  for (const Value value : body_.values()) {
    const Origin origin = body_[value].origin;
    if (!origin || module.origins[origin].bindings.empty()) continue;
    for (const Value arg : body_[value].args()) slots_[arg].is_intermediate |= body_[arg].origin == origin;
  }
}

void ValueWriter::open_scope() {
  scopes_.push_back(static_cast<uint32_t>(is_scope_open_.size()));
  is_scope_open_.push_back(1);
}

void ValueWriter::close_scope() {
  is_scope_open_[scopes_.back()] = 0;
  scopes_.pop_back();
}

void ValueWriter::start_block() { line_ = debug_scope_ = {}; }

void ValueWriter::set_position(Origin origin) {
  if (!origin) return;
  const OriginInfo& info = module_.origins[origin];
  if (info.scope && info.scope != debug_scope_) write_debug(debug_scope_ = info.scope);
  if (info.line && info.line != line_) write_debug(line_ = info.line);
}

void ValueWriter::write_debug(Form form) {
  const FormInfo& info = module_.forms[form];
  const Ids words = declarations_.ids(info.inst.operands);
  if (!info.result) return code.add(info.inst.opcode, {}, words);
  emit_part(info.inst.opcode, declarations_.id(info.result), {}, words);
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
    return leaf.op == Op::undef ? module_.globals.undef(type) : module_.retype(leaf.global(), type);
  };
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

// The SPIRV-Cross of Debian 12 cannot switch on an expression of specialization constants.
uint32_t ValueWriter::selector_id(Value value, Sign sign) {
  const Inst& inst = body_[value];
  const uint32_t own = id(value, sign);
  if (inst.op != Op::global || module_.globals[inst.global()].carried.opcode != spv::OpSpecConstantOp)
    return own;
  return emit_part(spv::OpCopyObject, type_id(inst.type, sign), {}, std::span(&own, 1));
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

void ValueWriter::write(Value value) {
  set_position(body_[value].origin);
  slots_[value].ids[0] = compute(value);
  write_bindings(value);
}

void ValueWriter::write_bindings(Value value) {
  const Inst& inst = body_[value];
  if (!inst.origin || slots_[value].is_intermediate || is_terminator(inst.op)) return;
  for (const Binding& binding : module_.origins[inst.origin].bindings) {
    const FormInfo& form = module_.forms[binding.form];
    if (binding.type && binding.type != inst.type) continue;
    // Only a variable or a parameter can be declared.
    const uint32_t kind = form.inst.operands[1].word;
    if (kind == kDebugDeclare && inst.op != Op::variable && value.index >= function_.parameters.size())
      continue;
    if (kind == kDebugScope && std::exchange(debug_scope_, binding.form) == binding.form) continue;
    Ids words;
    for (const Operand& operand : form.inst.operands)
      words.push_back(operand.kind == Operand::Kind::value ? slots_[value].ids[0]
                                                           : declarations_.id(operand));
    emit_part(form.inst.opcode, declarations_.id(form.result), {}, words);
  }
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
  // Further in, it may be reached more than once.
  if (!words.empty() &&
      (scopes_.size() > 1 || !is_leaf(body_[inst.arg(0)].op) || body_[inst.arg(0)].op == Op::undef)) {
    code.add(spv::OpStore, {result, words[0]});
    words.clear();
  }
  variables.add(spv::OpVariable, {type, result, spv::StorageClassFunction}, words);
  return result;
}

uint32_t ValueWriter::carried(Value value) {
  const FormInfo& form = module_.forms[body_[value].form()];
  const Ids args = operands(value);
  Ids words;
  size_t used = 0;
  for (const Operand& operand : form.inst.operands) {
    words.push_back(operand.kind == Operand::Kind::value ? args[used++] : declarations_.id(operand));
  }
  if (body_[value].type || !form.result) return emit(form.inst.opcode, value, words);
  return emit_part(form.inst.opcode, declarations_.id(form.result), {}, words);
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

uint32_t ValueWriter::define(Value value) {
  const Inst& inst = body_[value];
  const uint32_t result = declarations_.fresh_id();
  if (inst.op == Op::param) alias(value, result);
  decorate(result, inst.op, inst.flags);
  if (!inst.origin) return result;

  // What a rewrite makes of an instruction takes its origin, and may not be able to bear its decorations.
  const bool is_original = inst.op == Op::variable || value.index < function_.parameters.size() ||
                           (inst.op == Op::carried && module_.forms[inst.form()].effects == effect::kUnknown);
  for (const Carried& note : module_.origins[inst.origin].annotations) {
    if (is_original || note.opcode == spv::OpName) declarations_.annotate(result, note, code);
  }
  return result;
}

void ValueWriter::decorate(uint32_t target, Op op, Flags flags) {
  if (!flags.has_any(flag::kRelaxed | flag::kNonUniform | flag::kPrecise | flag::kExplicitMode |
                     flag::kNoWrap))
    return;
  const auto add = [&](Flags wanted, spv::Decoration decoration) {
    if (flags.has(wanted)) declarations_.decorations.add(spv::OpDecorate, {target, decoration});
  };
  add(flag::kRelaxed, spv::DecorationRelaxedPrecision);
  add(flag::kNonUniform, spv::DecorationNonUniform);
  if (!is_arithmetic(op) && op != Op::carried) return;

  const bool can_wrap =
      op == Op::iadd || op == Op::isub || op == Op::imul || op == Op::ishl || op == Op::carried;
  if (can_wrap || op == Op::ineg) add(flag::kNoSignedWrap, spv::DecorationNoSignedWrap);
  if (can_wrap) add(flag::kNoUnsignedWrap, spv::DecorationNoUnsignedWrap);
  if (!flags.has(flag::kExplicitMode)) return add(flag::kPrecise, spv::DecorationNoContraction);
  declarations_.decorations.add(spv::OpDecorate,
                                {target, spv::DecorationFPFastMathMode, to_fast_math(flags)});
}

}  // namespace satura
