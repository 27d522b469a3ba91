#include "check/noise.h"

#include <algorithm>
#include <cmath>

#include "check/inputs.h"
#include "support/bits.h"

namespace satura::check {
namespace {

uint64_t hash_step(Op op, std::span<const CellOperand> operands) {
  auto step = static_cast<uint64_t>(op);
  for (size_t i = 0; i < operands.size(); ++i) {
    uint64_t operand = scramble(static_cast<uint64_t>(op), i == 1 && has(op, kCommutative) ? 0 : i);
    for (const Cell& cell : operands[i].cells) operand = scramble(operand, cell.bits);
    step += operand;
  }
  return step;
}

// Steps such as 1 - 1 occur in both modules by chance. So do those on a value that has underflowed or
// overflowed, and has thereby lost what told it apart.
bool is_commonplace(std::span<const CellOperand> operands) {
  bool is_trivial = true, is_extreme = false;
  for (const CellOperand& operand : operands) {
    for (const Cell& cell : operand.cells) {
      const double size = cell.sort == Sort::floating ? std::abs(decode_float(cell.bits, cell.width)) : 0;
      is_trivial &= size == 0 || size == 1;
      is_extreme |= size != 0 && (size < 0x1p-120 || size > 0x1p120);
    }
  }
  return is_trivial || is_extreme;
}

}  // namespace

Hazard Noise::evaluate(const ModesByWidth& modes, const Inst& inst, std::span<const CellOperand> operands,
                       const TypeInfo& type, std::span<Cell> result) {
  const uint64_t step = hash_step(inst.op, operands);
  if (is_recording_ && !is_commonplace(operands)) recorded_.insert(step);
  const Flags flags = recorded_.contains(step) ? inst.flags - flag::kInexact : inst.flags;
  const Hazard hazard = evaluate_cells(modes, inst.op, flags, operands, type, result);
  uint64_t random = scramble(seed_, step);
  for (Cell& cell : result) {
    random = scramble(random, 0);
    if (cell.error > 0 && seed_ != 0) {
      const double moved = decode_float(cell.bits, cell.width) + cell.error * (2 * fraction_of(random) - 1);
      cell.bits = encode_float(moved, cell.width);
    }
    cell.error = 0;
  }
  return hazard;
}

}  // namespace satura::check
