// What is said about an instruction: its names and decorations, its line, and the source variables it holds.
#include <utility>

#include "ir/spirv_names.h"
#include "spirv/fast_math.h"
#include "spirv/instruction_sets.h"
#include "spirv/write/values.h"

namespace satura {

uint32_t ValueWriter::define(Value value) {
  const Inst& inst = body_[value];
  const uint32_t result = declarations_.fresh_id();
  if (inst.op == Op::param) alias(value, result);
  // A relaxed integer is widened by the sign of its type, so with the other sign it needs all its bits.
  const bool has_other_sign = is_arithmetic(inst.op) && type_of(value).sort == Sort::integer &&
                              inst.flags.has(flag::kSigned) != (signs_[value] == Sign::signed_);
  const Flags flags = has_other_sign ? inst.flags - flag::kRelaxed : inst.flags;
  // A function's parameter has a mode only if the input gave it one.
  const bool is_bare = value.index < function_.parameters.size() && !inst.flags.has(flag::kExplicitMode);
  const MoveModes modes = is_bare ? MoveModes::implied : move_modes_;
  decorate(result, inst.op, with_float_mode(module_.types, modes, inst.op, inst.type, flags));
  if (!inst.origin) return result;

  // What a rewrite makes of an instruction takes its origin, and may not be able to bear its decorations.
  const bool is_original = inst.op == Op::variable || value.index < function_.parameters.size() ||
                           (inst.op == Op::carried && module_.forms[inst.form()].effects == effect::kUnknown);
  for (const Carried& note : module_.origins[inst.origin].annotations) {
    if (is_original || note.opcode == spv::OpName) declarations_.annotate(result, note, code);
  }
  return result;
}

Flags ValueWriter::part_flags(Value whole) const {
  return with_float_mode(module_.types, move_modes_, Op::swizzle, body_[whole].type,
                         body_[whole].flags & flag::kRelaxed);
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

  const bool can_wrap =
      op == Op::iadd || op == Op::isub || op == Op::imul || op == Op::ishl || op == Op::carried;
  if (can_wrap || op == Op::ineg) add(flag::kNoSignedWrap, spv::DecorationNoSignedWrap);
  if (can_wrap) add(flag::kNoUnsignedWrap, spv::DecorationNoUnsignedWrap);
  if (!flags.has(flag::kExplicitMode)) return add(flag::kPrecise, spv::DecorationNoContraction);
  declarations_.decorations.add(spv::OpDecorate,
                                {target, spv::DecorationFPFastMathMode, to_fast_math(flags)});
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

// A rewrite gives its origin to all that it makes, and only the last of those is the source's value.
void ValueWriter::find_intermediates() {
  for (const Value value : body_.values()) {
    const Origin origin = body_[value].origin;
    if (!origin || module_.origins[origin].bindings.empty()) continue;
    for (const Value arg : body_[value].args()) slots_[arg].is_intermediate |= body_[arg].origin == origin;
  }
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

}  // namespace satura
