#include "spirv/read/context.h"

#include <algorithm>
#include <utility>

#include "ir/spirv_names.h"

namespace satura {
namespace {

using Kind = Definition::Kind;

// Groups multiply their decorations by their targets.
constexpr size_t kMostNotes = size_t{1} << 22;

}  // namespace

ReadContext::ReadContext(const Binary& binary, Module& module) : module_(module), ids_(binary.id_count()) {
  for (const Instruction& inst : binary.instructions()) {
    if (inst.result == 0) continue;
    if (std::exchange(ids_[inst.result].kind, Kind::pending) != Kind::absent) {
      fail("word {} ({}): %{} is defined twice", inst.offset, inst.spec->name, inst.result);
    }
    if (inst.opcode() == spv::OpFunction) define(inst.result, Kind::function, module.functions.add({}).index);
  }
}

Definition& ReadContext::define(uint32_t id, Kind kind, uint32_t index, Type declared) {
  Definition& entry = definition(id);
  entry.kind = kind;
  entry.index = index;
  entry.declared = declared;
  return entry;
}

void ReadContext::fail_kind(uint32_t id, const char* what) const {
  if (ids_[id].kind == Kind::pending) fail("%{} is used before it is defined", id);
  fail("%{} is not {}", id, what);
}

Operand ReadContext::module_operand(uint32_t id) {
  const Definition& entry = definition(id);
  if (entry.kind == Kind::type) return Operand::of(Type(entry.index));
  if (entry.kind == Kind::function) return Operand::of(FunctionId(entry.index));
  return Operand::of(global(id));
}

std::vector<Operand> ReadContext::carry(std::span<const grammar::OperandSpec> specs,
                                        std::span<const uint32_t> words) {
  const auto is_id = grammar::find_ids(specs, words);
  std::vector<Operand> operands(words.size());
  for (size_t i = 0; i < words.size(); ++i) {
    operands[i] = is_id[i] != 0 ? module_operand(words[i]) : Operand::literal(words[i]);
  }
  return operands;
}

Carried ReadContext::carry(const Instruction& inst, size_t skip) {
  return {inst.opcode(), carry(inst.spec->operands.subspan(skip), inst.from(skip))};
}

void ReadContext::check_operands(const Instruction& inst) {
  const auto is_id = grammar::find_ids(inst.spec->operands, inst.operands);
  for (size_t i = 0; i < is_id.size(); ++i) {
    if (is_id[i] != 0) module_operand(inst.operands[i]);
  }
}

ExtendedSet ReadContext::instruction_set(uint32_t id) {
  if (!last_set_ || last_set_->first != id) last_set_ = {id, instruction_set_of(module_, module_operand(id))};
  return last_set_->second;
}

void ReadContext::attach(uint32_t id, Note note) {
  if (notes_.size() > kMostNotes) fail<Unsupported>("the module has more than {} decorations", kMostNotes);
  Definition& target = definition(id);
  const auto position = static_cast<uint32_t>(notes_.size());
  note.next = 0;
  notes_.push_back(note);
  (target.last_note == 0 ? target.first_note : notes_[target.last_note].next) = position;
  target.last_note = position;
}

void ReadContext::add_note(const Instruction& inst) { attach(inst[0], {.inst = &inst}); }

void ReadContext::apply_group(const Instruction& inst) {
  expect(inst[0], Kind::group, "a decoration group");
  const bool to_members = inst.opcode() == spv::OpGroupMemberDecorate;
  for (size_t i = 1; i < inst.operands.size(); i += to_members ? 2 : 1) {
    if (definition(inst[i]).kind == Kind::group) fail("a group cannot decorate a group");
    for (uint32_t at = ids_[inst[0]].first_note; at != 0; at = notes_[at].next) {
      Note note = notes_[at];
      if (note.inst->opcode() == spv::OpName) continue;
      note.is_from_group = true;
      if (to_members) note.member = inst[i + 1];
      attach(inst[i], note);
    }
  }
}

bool ReadContext::is_decorated(uint32_t id) const {
  for (uint32_t at = ids_[id].first_note; at != 0; at = notes_[at].next) {
    if (notes_[at].inst->opcode() != spv::OpName) return true;
  }
  return false;
}

bool ReadContext::has_decoration(uint32_t id, uint32_t decoration) const {
  for (uint32_t at = ids_[id].first_note; at != 0; at = notes_[at].next) {
    const Instruction& note = *notes_[at].inst;
    if (note.opcode() == spv::OpDecorate && note.operands.size() > 1 && note.operands[1] == decoration)
      return true;
  }
  return false;
}

std::optional<uint32_t> ReadContext::sole_decoration(uint32_t id) const {
  const Note& note = notes_[ids_[id].first_note];
  const bool is_sole = note.inst != nullptr && note.next == 0 && !note.member &&
                       note.inst->opcode() == spv::OpDecorate && note.inst->operands.size() == 2;
  return is_sole ? std::optional(note.inst->operands[1]) : std::nullopt;
}

Annotations ReadContext::annotations(uint32_t id) {
  const Instruction* const user = place;
  Annotations result;
  size_t count = 0;
  for (uint32_t at = ids_[id].first_note; at != 0; at = notes_[at].next) ++count;
  result.reserve(count);
  bool has_groups = false;
  for (uint32_t at = ids_[id].first_note; at != 0; at = notes_[at].next) {
    const Note& note = notes_[at];
    place = note.inst;
    Carried& added = result.emplace_back(carry(*note.inst, 1));
    has_groups |= note.is_from_group;
    if (!note.member) continue;
    added.opcode =
        added.opcode == spv::OpDecorateString ? spv::OpMemberDecorateString : spv::OpMemberDecorate;
    added.operands.insert(added.operands.begin(), Operand::literal(*note.member));
  }
  place = user;
  if (!has_groups) return result;

  // Groups may overlap, but a decoration may not be written twice.
  std::ranges::sort(result, std::less());
  result.erase(std::unique(result.begin(), result.end()), result.end());
  return result;
}

bool ReadContext::is_debug_position(const Instruction& inst) {
  if (inst.opcode() != spv::OpExtInst) return inst.opcode() == spv::OpLine || inst.opcode() == spv::OpNoLine;
  place = &inst;
  return instruction_set(inst[0]) == ExtendedSet::debug_info;
}

}  // namespace satura
