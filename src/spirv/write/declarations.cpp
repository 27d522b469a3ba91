#include "spirv/write/declarations.h"

#include <algorithm>
#include <utility>

#include "ir/spirv_names.h"
#include "spirv/instruction_sets.h"
#include "support/bits.h"
#include "support/last_first.h"

namespace satura {
namespace {

using Kind = Operand::Kind;

Carried describe_type(const TypeInfo& type) {
  const Operand element = Operand::of(type.element);
  switch (type.kind) {
    case TypeKind::void_: return {spv::OpTypeVoid};
    case TypeKind::boolean: return {spv::OpTypeBool};
    case TypeKind::integer:
      return {spv::OpTypeInt, {Operand::literal(type.bits), Operand::literal(type.is_signed ? 1 : 0)}};
    case TypeKind::floating: return {spv::OpTypeFloat, {Operand::literal(type.bits)}};
    case TypeKind::vector: return {spv::OpTypeVector, {element, Operand::literal(type.count)}};
    case TypeKind::matrix: return {spv::OpTypeMatrix, {element, Operand::literal(type.count)}};
    case TypeKind::array:
      if (!type.length) return {spv::OpTypeRuntimeArray, {element}};
      return {spv::OpTypeArray, {element, Operand::of(type.length)}};
    case TypeKind::pointer: return {spv::OpTypePointer, {Operand::literal(type.storage), element}};
    case TypeKind::structure: {
      Carried structure{spv::OpTypeStruct};
      for (const Type member : type.members) structure.operands.push_back(Operand::of(member));
      return structure;
    }
    default: return type.carried;
  }
}

Carried describe_scalar(const TypeInfo& type, uint64_t bits) {
  if (type.sort == Sort::boolean) return {bits != 0 ? spv::OpConstantTrue : spv::OpConstantFalse};
  if (type.is_signed) bits = static_cast<uint64_t>(sign_extend(bits, type.bits));
  Carried constant{spv::OpConstant, {Operand::literal(static_cast<uint32_t>(bits))}};
  if (type.bits == 64) constant.operands.push_back(Operand::literal(static_cast<uint32_t>(bits >> 32)));
  return constant;
}

// Source text that is too long for one instruction goes on in the very next.
Global continuation_of(const Module& module, Operand node) {
  constexpr uint32_t kDebugSourceContinued = 102;
  const Global next(node.word + 1);
  if (node.kind != Kind::global || next.index == module.globals.size()) return {};
  const Carried& inst = module.globals[next].carried;
  const bool continues = inst.opcode == spv::OpExtInst &&
                         inst.operands[1] == Operand::literal(kDebugSourceContinued) &&
                         instruction_set_of(module, inst.operands[0]) == ExtendedSet::debug_info;
  return continues ? next : Global();
}

}  // namespace

Ids Declarations::ids(std::span<const Operand> operands) {
  Ids words;
  for (const Operand& operand : operands) words.push_back(id(operand));
  return words;
}

uint32_t Declarations::glsl_set() {
  if (glsl_set_ != 0) return glsl_set_;
  Carried import{spv::OpExtInstImport};
  encode_string(kGlslSetName, import.operands);
  for (const Global global : module_.globals.keys()) {
    if (module_.globals[global].carried == import) return glsl_set_ = id(global);
  }
  return glsl_set_ = id(module_.globals.add({.carried = std::move(import)}));
}

void Declarations::annotate(uint32_t target, const Carried& note, Words& place) {
  // A declaration's annotations name only what has been visited with it.
  const Ids operands = steps_.empty() ? ids(note.operands) : reserve(note.operands);
  if (note.opcode == spv::OpLine) return place.add(note.opcode, {}, operands);
  const bool is_name = note.opcode == spv::OpName || note.opcode == spv::OpMemberName;
  (is_name ? names : decorations).add(note.opcode, {target}, operands);
}

uint32_t Declarations::reserve(Operand node) {
  if (node.kind == Kind::literal) return node.word;
  Entry& found = entry(node);
  if (found.id == 0) found.id = fresh_id();
  return found.id;
}

Ids Declarations::reserve(std::span<const Operand> operands) {
  Ids words;
  for (const Operand& operand : operands) words.push_back(reserve(operand));
  return words;
}

uint32_t Declarations::declare(Operand root) {
  steps_.push_back({Step::Kind::visit, root});
  while (!steps_.empty()) {
    // The step stays on the stack while it writes, which tells `annotate` that a declaration is under way.
    const Step step = steps_.back();
    if (step.kind == Step::Kind::write) write(step.node);
    steps_.pop_back();
    if (step.kind == Step::Kind::write) {
      if (const Global rest = continuation_of(module_, step.node)) visit_later(std::array{Operand::of(rest)});
    } else if (step.kind == Step::Kind::complete_pointer || entry(step.node).state == State::absent) {
      visit(step.node);
    }
    // Only types may use a pointer that is declared ahead.
    for (; types_in_progress_ == 0 && !incomplete_pointers_.empty(); incomplete_pointers_.pop_back()) {
      steps_.push_back({Step::Kind::complete_pointer, Operand::of(incomplete_pointers_.back())});
    }
  }
  return reserve(root);
}

void Declarations::visit(Operand node) {
  const bool is_first_visit = std::exchange(entry(node).state, State::in_progress) == State::absent;
  if (node.kind == Kind::function) {
    entry(node) = {.id = reserve(node), .state = State::declared, .is_after_functions = true};
    return;
  }
  if (node.kind == Kind::type) {
    const TypeInfo& type = module_.types[Type(node.word)];
    if (type.is_forward && is_first_visit) {
      globals.add(spv::OpTypeForwardPointer, {reserve(node), type.storage});
      incomplete_pointers_.emplace_back(node.word);
      return;
    }
    ++types_in_progress_;
  }

  steps_.push_back({Step::Kind::write, node});
  descriptions_.push_back(describe(node));
  for (const Carried& note : annotations_of(node)) visit_later(note.operands);
  // Such an instruction is kept, like those that it names ahead, and they are declared in their order.
  const bool may_name_ahead = descriptions_.back().opcode == newer::kOpExtInstWithForwardRefs;
  for (const Operand& operand : last_first(descriptions_.back().operands)) {
    const bool is_ahead = may_name_ahead && operand.kind == Kind::global && operand.word > node.word &&
                          module_.globals[Global(operand.word)].is_kept;
    if (!is_ahead) visit_later(std::span(&operand, 1));
  }
  if (node.kind != Kind::global) return;
  if (const Type type = module_.globals[Global(node.word)].type) visit_later(std::array{Operand::of(type)});
}

void Declarations::visit_later(std::span<const Operand> nodes) {
  for (const Operand& node : nodes) {
    if (node.kind != Kind::literal && entry(node).state == State::absent) {
      steps_.push_back({Step::Kind::visit, node});
    }
  }
}

void Declarations::write(Operand node) {
  const Carried inst = std::move(descriptions_.back());
  descriptions_.pop_back();
  if (node.kind == Kind::type) --types_in_progress_;

  const bool is_after_functions =
      inst.opcode == spv::OpExtInst && std::ranges::any_of(inst.operands, [&](const Operand& operand) {
        return operand.kind != Kind::literal && entry(operand).is_after_functions;
      });
  Words& section = inst.opcode == spv::OpExtInstImport ? imports
                   : inst.opcode == spv::OpString      ? strings
                   : is_after_functions                ? after_functions
                                                       : globals;
  const uint32_t result = reserve(node);
  entry(node) = {result, State::declared, is_after_functions};
  for (const Carried& note : annotations_of(node)) annotate(result, note, section);

  const Type type = node.kind == Kind::global ? module_.globals[Global(node.word)].type : Type();
  if (!type) return section.add(inst.opcode, {result}, reserve(inst.operands));
  section.add(inst.opcode, {reserve(Operand::of(type)), result}, reserve(inst.operands));
}

Carried Declarations::describe(Operand node) {
  if (node.kind == Kind::type) return describe_type(module_.types[Type(node.word)]);
  const GlobalInfo& global = module_.globals[Global(node.word)];
  Carried inst;
  switch (global.kind) {
    case GlobalKind::numeric: return describe_constant(global);
    case GlobalKind::null: return {spv::OpConstantNull};
    case GlobalKind::undef: return {spv::OpUndef};
    case GlobalKind::carried: return global.carried;
    case GlobalKind::composite: inst = {spv::OpConstantComposite}; break;
    case GlobalKind::variable:
      inst = {spv::OpVariable, {Operand::literal(module_.types[global.type].storage)}};
  }
  for (const Global member : global.members) inst.operands.push_back(Operand::of(member));
  return inst;
}

Carried Declarations::describe_constant(const GlobalInfo& constant) {
  const TypeInfo& type = module_.types[constant.type];
  if (type.is_scalar()) return describe_scalar(type, constant.lanes[0]);
  if (std::ranges::count(constant.lanes, uint64_t{0}) == type.lanes) return {spv::OpConstantNull};

  Carried inst{spv::OpConstantComposite};
  const std::span<const uint64_t> lanes = constant.lanes;
  const size_t stride = module_.types[type.element].lanes;
  inst.operands.reserve(type.count);
  for (size_t i = 0; i < type.count; ++i) {
    inst.operands.push_back(
        Operand::of(module_.globals.numeric(type.element, lanes.subspan(i * stride, stride))));
  }
  return inst;
}

const Annotations& Declarations::annotations_of(Operand node) const {
  return node.kind == Kind::type ? module_.types[Type(node.word)].annotations
                                 : module_.globals[Global(node.word)].annotations;
}

}  // namespace satura
