// Decorations become flags. Names, lines and scopes become origins.
#include <algorithm>
#include <utility>

#include "ir/spirv_names.h"
#include "spirv/fast_math.h"
#include "spirv/instruction_sets.h"
#include "spirv/read/translator.h"

namespace satura {
namespace {

// False if the note is not one that flags stand for.
bool absorb(const Carried& note, Flags& flags) {
  if (note.opcode != spv::OpDecorate) return false;
  switch (note.operands[0].word) {
    case spv::DecorationRelaxedPrecision: flags |= flag::kRelaxed; return true;
    case spv::DecorationNoContraction: flags |= flag::kPrecise; return true;
    case spv::DecorationNonUniform: flags |= flag::kNonUniform; return true;
    case spv::DecorationNoSignedWrap: flags |= flag::kNoSignedWrap; return true;
    case spv::DecorationNoUnsignedWrap: flags |= flag::kNoUnsignedWrap; return true;
    case spv::DecorationFPFastMathMode:
      flags |= flag::kExplicitMode | from_fast_math(note.operands[1].word);
      return true;
    default: return false;
  }
}

}  // namespace

Inst Translator::describe(const Instruction& inst, bool& is_modelled) {
  Inst result;
  is_modelled = true;
  if (inst.spec->has_type) {
    const TypeInfo& declared = module_.types[context_.type(inst.type)];
    if (declared.kind != TypeKind::void_) result.type = declared.signless;
    if (declared.is_signed) result.flags = flag::kSigned;
  }
  if (inst.result == 0 || !context_.has_notes(inst.result)) return result;

  // Shaders for phones have one on nearly every instruction.
  if (context_.sole_decoration(inst.result) == spv::DecorationRelaxedPrecision) {
    result.flags |= flag::kRelaxed;
    return result;
  }
  Annotations notes = context_.annotations(inst.result);
  std::erase_if(notes, [&](const Carried& note) { return absorb(note, result.flags); });
  for (const Carried& note : notes) is_modelled = is_modelled && note.opcode == spv::OpName;
  if (!notes.empty()) result.origin = module_.origins.add({line_, scope_, std::move(notes)});
  return result;
}

void Translator::set_position(Form line, Form scope) {
  if (line == line_ && scope == scope_) return;
  line_ = line;
  scope_ = scope;
  position_ = line || scope ? module_.origins.add({line, scope}) : Origin();
}

bool Translator::read_debug_position(const Instruction& inst) {
  const auto form = [&] {
    return module_.forms.intern({context_.carry(inst), context_.type(inst.type), effect::kDebug});
  };
  // A later version of the set may add operands that are values, which only an instruction can have.
  const auto is_value = [&](uint32_t id) { return context_.definition(id).kind == Definition::Kind::value; };
  if (std::ranges::any_of(inst.from(2), is_value)) return false;
  switch (inst[1]) {
    case kDebugLine: set_position(form(), scope_); return true;
    case kDebugNoLine: set_position({}, scope_); return true;
    case kDebugScope: set_position(line_, form()); return true;
    case kDebugNoScope: set_position(line_, {}); return true;
    case kDebugFunctionDefinition: module_.functions[function_].debug_definition = form(); return true;
    default: return false;
  }
}

}  // namespace satura
