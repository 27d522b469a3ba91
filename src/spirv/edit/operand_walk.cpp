#include "spirv/edit/operand_walk.h"

#include "ir/spirv_names.h"
#include "spirv/grammar.h"

namespace satura {
namespace {

using grammar::Syntax;

constexpr uint32_t kNop = 1 << spv::WordCountShift | spv::OpNop;

struct Cursor {
  void take_all(std::span<const grammar::OperandSpec> operands) {
    for (const grammar::OperandSpec& operand : operands) {
      for (bool is_first = true; at < inst.words.size() && (is_first || operand.count == grammar::Count::any);
           is_first = false)
        take(operand);
    }
  }

  void take_id() {
    if (visitor.id && at < inst.words.size()) visitor.id(at);
    ++at;
  }

  void take_enumerant(const grammar::EnumSpec& kind, uint32_t value) {
    if (visitor.enumerant) visitor.enumerant(kind.name, value);
    if (const grammar::Enumerant* known = kind.find(value)) take_all(known->parameters);
  }

  void take(const grammar::OperandSpec& operand) {
    switch (operand.syntax) {
      case Syntax::id: return take_id();
      case Syntax::literal: ++at; return;
      case Syntax::string: at += inst.string_at(at).size() / 4 + 1; return;
      case Syntax::number: at = inst.words.size(); return;
      case Syntax::opcode:
        if (const auto* spec = grammar::find_instruction(inst[at++])) take_all(spec->operands);
        return;
      case Syntax::literal_and_id: at += label_words; return take_id();
      case Syntax::id_and_literal:
        take_id();
        ++at;
        return;
      case Syntax::choice: return take_enumerant(grammar::enum_of(operand), inst[at++]);
      case Syntax::mask:
        for (uint32_t mask = inst[at++]; mask != 0; mask &= mask - 1)
          take_enumerant(grammar::enum_of(operand), mask & (0 - mask));
    }
  }

  const RawInstruction& inst;
  const OperandVisitor& visitor;
  size_t label_words = 1;  // Of a switch's cases.
  size_t at = 1;
};

}  // namespace

OperandWalk::OperandWalk(const RawModule& module) {
  for (const RawInstruction& inst : module.instructions) {
    const uint32_t result = result_of(inst);
    if (result >= definitions_.size()) definitions_.resize(result + 1, {std::span(&kNop, 1)});
    if (result != 0) definitions_[result] = inst;
  }
}

uint32_t OperandWalk::result_of(const RawInstruction& inst) {
  const grammar::InstructionSpec& spec = *grammar::find_instruction(inst.opcode());
  return spec.has_result ? inst[spec.has_type ? 2 : 1] : 0;
}

RawInstruction OperandWalk::definition(uint32_t id) const {
  return id < definitions_.size() ? definitions_[id] : RawInstruction{std::span(&kNop, 1)};
}

void OperandWalk::visit(const RawInstruction& inst, const OperandVisitor& visitor) const {
  const grammar::InstructionSpec& spec = *grammar::find_instruction(inst.opcode());
  Cursor cursor{inst, visitor};
  if (inst.opcode() == spv::OpSwitch && type_of(inst[1])[2] == 64) cursor.label_words = 2;
  if (spec.has_type) cursor.take_id();
  if (spec.has_result) cursor.take_id();
  cursor.take_all(spec.operands);
}

}  // namespace satura
