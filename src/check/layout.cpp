#include "check/layout.h"

#include <algorithm>
#include <numeric>

#include "check/memory.h"
#include "check/unknown.h"
#include "eval/evaluate_cells.h"
#include "ir/spirv_names.h"
#include "spirv/opcodes.h"
#include "support/bits.h"
#include "support/error.h"

namespace satura {
namespace {

constexpr size_t kMostCells = size_t{1} << 20;

bool is_composite(const GlobalInfo& constant) {
  return constant.carried.opcode == spv::OpConstantComposite ||
         constant.carried.opcode == spv::OpSpecConstantComposite;
}

std::vector<uint64_t> member_keys(const TypeInfo& type) {
  std::vector<uint64_t> keys(type.members.size());
  std::iota(keys.begin(), keys.end(), 0);
  for (const Carried& note : type.annotations) {
    if (note.opcode != spv::OpMemberDecorate || note.operands.size() != 3 ||
        note.operands[0].word >= keys.size())
      continue;
    uint64_t& key = keys[note.operands[0].word];
    if (note.operands[1].word == spv::DecorationBuiltIn) key = kByBuiltIn | note.operands[2].word;
    if (note.operands[1].word == spv::DecorationOffset && key < kByBuiltIn)
      key = kByOffset | note.operands[2].word;
  }
  return keys;
}

}  // namespace

// Whatever a type or a specialization constant is made of comes before it, but for plain constants.
Layout::Layout(const Module& module, const Inputs& inputs)
    : module_(module), inputs_(inputs), numbers_(module.globals.size()) {
  for (const bool is_plain : {true, false}) {
    for (const Global global : module.globals.keys()) {
      const GlobalInfo& info = module.globals[global];
      const bool is_number = info.type && module.types[info.type].sort != Sort::none;
      if (is_number && (info.kind != GlobalKind::carried) == is_plain) numbers_[global] = specialize(info);
    }
  }
  for (const Type type : module.types.keys()) shapes_.add(measure(module.types[type]));
}

Layout::Shape Layout::measure(const TypeInfo& type) const {
  if (type.kind == TypeKind::void_) return {};
  if (!type.is_aggregate() && type.kind != TypeKind::vector) return {.size = 1};
  Shape shape{.length = type.count};
  if (type.count == 0 && type.length)
    shape.length = std::min<uint64_t>(numbers_[type.length][0].bits, UINT32_MAX);
  if (type.kind != TypeKind::structure) shape.size = shape.length * size(type.element);
  for (const Type member : type.members) shape.size += size(member);
  shape.size = std::min(shape.size, kMostCells + 1);
  if (inputs_.knows_offsets) shape.keys = member_keys(type);
  return shape;
}

size_t Layout::offset(Type aggregate, uint64_t member) const {
  const TypeInfo& type = module_.types[aggregate];
  if (type.kind != TypeKind::structure) return member * size(type.element);
  size_t offset = 0;
  for (size_t i = 0; i < member; ++i) offset += size(type.members[i]);
  return offset;
}

void Layout::append_blank(Type type, std::vector<Cell>& cells) const {
  if (size(type) > kMostCells) fail<Unsupported>("a value has more than {} scalars", kMostCells);
  for_each_cell(
      type, 0, [](uint64_t, uint64_t) { return uint64_t{0}; },
      [&](const TypeInfo& scalar, uint64_t) { cells.push_back(blank_cell(scalar)); });
}

void Layout::fill_constant(Global constant, std::span<Cell> cells) const {
  std::vector<Global> pending = {constant};
  while (!pending.empty()) {
    const Global global = pending.back();
    pending.pop_back();
    const GlobalInfo& info = module_.globals[global];
    const bool is_opaque = module_.types[info.type].kind == TypeKind::carried;
    if (numbers_[global].empty() && !is_opaque &&
        (info.kind == GlobalKind::composite || is_composite(info))) {
      pending.insert(pending.end(), info.members.rbegin(), info.members.rend());
      for (size_t i = info.carried.operands.size(); i-- > 0;)
        pending.emplace_back(info.carried.operands[i].word);
      continue;
    }
    // A list of members can be too long for the length that an array was given.
    const std::span<Cell> part = cells.first(std::min(size(info.type), cells.size()));
    cells = cells.subspan(part.size());
    if (!numbers_[global].empty()) {
      std::copy_n(numbers_[global].begin(), part.size(), part.begin());
    } else if (info.kind == GlobalKind::null) {
      for (Cell& cell : part) cell = cell.with_bits(0);
    } else if (info.kind == GlobalKind::carried) {
      const bool has_filler = is_composite(info) && !info.carried.operands.empty();
      unknown_function(inputs_, scramble(0, signature_of(module_, info.carried)),
                       has_filler ? numbers_[Global(info.carried.operands[0].word)] : std::vector<Cell>(),
                       part);
    }
  }
}

std::vector<Cell> Layout::specialize(const GlobalInfo& constant) const {
  const TypeInfo& type = module_.types[constant.type];
  std::vector<Cell> cells(type.lanes, blank_cell(type));
  if (constant.kind != GlobalKind::carried) {
    for (size_t i = 0; i < constant.lanes.size(); ++i) cells[i] = cells[i].with_bits(constant.lanes[i]);
    return cells;
  }
  const uint32_t opcode = constant.carried.opcode;
  if (opcode < spv::OpSpecConstantTrue || opcode > spv::OpSpecConstant) return specialize_op(constant);

  uint64_t bits = opcode == spv::OpSpecConstantTrue ? 1 : 0;
  for (size_t i = 0; i < constant.carried.operands.size(); ++i) {
    bits |= uint64_t{constant.carried.operands[i].word} << (32 * i);
  }
  if (const auto id = find_decoration(constant.annotations, spv::DecorationSpecId)) {
    const std::string name = format("constant {}", id->front().word);
    const uint64_t random = scramble(inputs_.seed, name);
    // Many are sizes, so integers stay small and above zero. Sizes must fit each other, as the defaults do.
    const bool keeps_default =
        inputs_.is_ordinary() && type.sort == Sort::integer && inputs_.seed / 8 % 2 == 0;
    if (random % 2 == 0 && !keeps_default)
      bits = type.sort == Sort::integer ? 1 + random / 2 % 8 : inputs_.draw(cells[0], random).bits;
    if (const auto given = inputs_.given.find(name); given != inputs_.given.end()) bits = given->second;
  }
  return {cells[0].with_bits(bits & low_mask(type.bits))};
}

std::vector<Cell> Layout::specialize_op(const GlobalInfo& constant) const {
  const TypeInfo& type = module_.types[constant.type];
  std::vector<CellOperand> operands;
  std::vector<Cell> all;
  for (const Operand& operand : constant.carried.operands) {
    if (operand.kind != Operand::Kind::global) continue;
    const Global part(operand.word);
    if (numbers_[part].empty()) continue;
    operands.push_back({&module_.types[module_.globals[part].type], numbers_[part]});
    all.insert(all.end(), numbers_[part].begin(), numbers_[part].end());
  }
  if (is_composite(constant) && all.size() == type.lanes) return all;

  std::vector<Cell> cells(type.lanes, blank_cell(type));
  const std::span<const Operand> words = constant.carried.operands;
  const uint32_t opcode = constant.carried.opcode == spv::OpSpecConstantOp ? words[0].word : 0;
  const bool picks_lanes = opcode == spv::OpCompositeExtract || opcode == spv::OpVectorShuffle;
  if (picks_lanes && !operands.empty() && words.size() == 1 + operands.size() + type.lanes &&
      std::ranges::all_of(words.last(type.lanes), [&](Operand lane) { return lane.word < all.size(); }) &&
      operands[0].type->kind == TypeKind::vector) {
    std::ranges::transform(words.last(type.lanes), cells.begin(),
                           [&](Operand lane) { return all[lane.word]; });
    return cells;
  }
  const Op op = mirrored(opcode) != Op::nop ? mirrored(opcode) : op_for(Encoding::Set::core, opcode);
  if (has(op, kLanewise) && info(op).arity == operands.size() && all.size() == operands.size() * type.lanes) {
    if (op == mirrored(opcode)) std::ranges::reverse(operands);
    const bool traps = evaluate_cells(module_, op, {}, operands, type, cells) != Hazard::none;
    return traps ? std::vector<Cell>(type.lanes, blank_cell(type)) : cells;
  }
  unknown_function(inputs_, scramble(0, signature_of(module_, constant.carried)), all, cells);
  return cells;
}

}  // namespace satura
