#include "check/constants.h"

#include <algorithm>

#include "check/names.h"
#include "check/tape.h"
#include "check/unknown.h"
#include "ir/spirv_names.h"
#include "spirv/opcodes.h"
#include "support/bits.h"
#include "support/format.h"

namespace satura::check {

bool Constants::is_missing(Global constant) const {
  const Type type = module_.globals[constant].type;
  return type && module_.types[type].sort != Sort::none && !values_.contains(constant);
}

std::span<const Cell> Constants::operator[](Global constant) {
  for (SmallVector<Global> pending = {constant}; !pending.empty();) {
    const Global next = pending.back();
    if (!is_missing(next)) {
      pending.pop_back();
      continue;
    }
    const size_t waiting = pending.size();
    for (const Operand& operand : module_.globals[next].carried.operands) {
      // Only a plain constant can come after its user, and that has no operands.
      const Global part(operand.word);
      if (operand.kind == Operand::Kind::global && is_missing(part) &&
          (part < next || module_.globals[part].kind != GlobalKind::carried))
        pending.push_back(part);
    }
    if (pending.size() == waiting) values_[next] = compute(module_.globals[next]);
  }
  const auto found = values_.find(constant);
  return found != values_.end() ? found->second : std::span<const Cell>();
}

std::vector<Cell> Constants::compute(const GlobalInfo& constant) {
  if (constant.kind == GlobalKind::carried) {
    const uint32_t opcode = constant.carried.opcode;
    if (opcode >= spv::OpSpecConstantTrue && opcode <= spv::OpSpecConstant) return {specialize(constant)};
    return compute_op(constant);
  }
  const TypeInfo& type = module_.types[constant.type];
  std::vector<Cell> cells(type.lanes, blank_cell(type));
  for (size_t i = 0; i < constant.lanes.size(); ++i) cells[i] = cells[i].with_bits(constant.lanes[i]);
  return cells;
}

Cell Constants::specialize(const GlobalInfo& constant) {
  const TypeInfo& type = module_.types[constant.type];
  uint64_t bits = constant.carried.opcode == spv::OpSpecConstantTrue ? 1 : 0;
  for (size_t i = 0; i < std::min<size_t>(constant.carried.operands.size(), 2); ++i)
    bits |= uint64_t{constant.carried.operands[i].word} << (32 * i);
  const Cell fallback = blank_cell(type).with_bits(bits & low_mask(type.bits));
  const auto id = find_decoration(constant.annotations, spv::DecorationSpecId);
  if (!id || inputs_.keeps_defaults) return fallback;

  const std::string name = format("constant {}", id->front().word);
  const uint64_t random = scramble(inputs_.seed, name);
  // Many are sizes, so integers stay small and above zero. Sizes must fit each other, as the defaults do.
  const bool stays = inputs_.is_ordinary() && type.sort == Sort::integer && inputs_.seed / 8 % 2 == 0;
  if (random % 2 == 0 && !stays)
    bits = type.sort == Sort::integer ? 1 + random / 2 % 8 : inputs_.draw(fallback, random).bits;
  if (const auto given = inputs_.given.find(name); given != inputs_.given.end()) bits = given->second;
  const Cell cell = inputs_.choose(fallback.with_bits(bits & low_mask(type.bits)), scramble(0, name));
  if (cell.bits != fallback.bits) {
    const std::string own_name = name_in(constant.annotations);
    specialized_[own_name.empty() ? name : format("{} ({})", own_name, name)] = cell;
  }
  return cell;
}

std::vector<Cell> Constants::compute_op(const GlobalInfo& constant) const {
  const TypeInfo& type = module_.types[constant.type];
  const std::span<const Operand> words = constant.carried.operands;
  std::vector<CellOperand> operands;
  std::vector<Cell> all;
  for (const Operand& operand : words) {
    const auto part =
        operand.kind == Operand::Kind::global ? values_.find(Global(operand.word)) : values_.end();
    if (part == values_.end()) continue;
    operands.push_back({&module_.types[module_.globals[part->first].type], part->second});
    all.insert(all.end(), part->second.begin(), part->second.end());
  }
  if (is_composite(constant.carried) && all.size() == type.lanes) return all;

  std::vector<Cell> cells(type.lanes, blank_cell(type));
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
    if (evaluate_cells(modes_, op, {}, operands, type, cells) != Hazard::none)
      return std::vector<Cell>(type.lanes, blank_cell(type));
    if (inputs_.tape != nullptr) inputs_.tape->record(op, operands, cells);
    return cells;
  }
  unknown_function(inputs_, scramble(0, signature_of(module_, constant.carried)), all, cells);
  return cells;
}

}  // namespace satura::check
