#include "check/decisions.h"

#include "support/bits.h"

namespace satura::check {

bool compares(Op op) {
  switch (op) {
    case Op::umin:
    case Op::umax:
    case Op::smin:
    case Op::smax:
    case Op::uclamp:
    case Op::sclamp:
    case Op::fmin:
    case Op::fmax:
    case Op::fclamp:
    case Op::nmin:
    case Op::nmax:
    case Op::nclamp:
    case Op::fstep: return true;
    default: break;
  }
  const OpInfo& row = info(op);
  const Sort sort = row.operand_shapes[0].sort;
  return row.arity == 2 && row.result.sort == Sort::boolean &&
         (sort == Sort::integer || sort == Sort::floating);
}

SmallVector<Decision, 4> decisions_in(const Inst& inst, std::span<const CellOperand> operands) {
  SmallVector<Decision, 4> found;
  const auto add = [&](Decision::Kind kind, const Cell& operand, const Cell& bound) {
    found.push_back(
        {.kind = kind, .number = static_cast<uint32_t>(found.size()), .operand = operand, .bound = bound});
  };
  const auto add_hazards = [&](const CellOperand& operand, uint64_t bits) {
    for (const Cell& cell : operand.cells) add(Decision::hazard, cell, cell.with_bits(bits));
  };
  const uint32_t width = operands[0].type->bits;
  for (size_t i = 1; i < operands.size() && compares(inst.op); ++i) {
    for (size_t lane = 0; lane < operands[i].cells.size(); ++lane) {
      const Cell &a = operands[0].cells[lane], &b = operands[i].cells[lane];
      add(Decision::threshold, a.term != 0 ? a : b, a.term != 0 ? b : a);
    }
  }
  if (inst.flags.has_any(flag::kNoWrap)) {
    for (const CellOperand& operand : operands) {
      add_hazards(operand, low_mask(inst.flags.has(flag::kNoSignedWrap) ? width - 1 : width));
      add_hazards(operand, inst.flags.has(flag::kNoSignedWrap) ? uint64_t{1} << (width - 1) : 0);
    }
  }
  switch (inst.op) {
    case Op::udiv:
    case Op::umod:
    case Op::sdiv:
    case Op::srem:
    case Op::smod: add_hazards(operands[1], 0); break;
    case Op::f2u:
    case Op::f2s: add_hazards(operands[0], encode_float(0x1p70, width)); break;
    case Op::extract_lane:
    case Op::insert_lane: add_hazards(operands.back(), operands[0].cells.size()); break;
    default: break;
  }
  return found;
}

}  // namespace satura::check
