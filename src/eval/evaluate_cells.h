// An arithmetic instruction on the interpreter's cells: `evaluate`, and what the flags leave open.
#pragma once

#include <array>
#include <span>

#include "eval/cell.h"
#include "ir/module.h"

namespace satura {

struct CellOperand {
  const TypeInfo* type = nullptr;
  std::span<const Cell> cells;
};

// Whether the instruction has undefined behaviour: never, on some devices, or with these very operands.
enum class Hazard : uint8_t { none, possible, certain };

// The float modes of a module. Finding them takes a look at every entry point.
class ModesByWidth {
 public:
  explicit ModesByWidth(const Module& module)
      : modes_{module.float_mode(16), module.float_mode(32), module.float_mode(64)} {}
  FloatMode operator[](uint32_t bits) const { return modes_[bits / 32]; }

 private:
  std::array<FloatMode, 3> modes_;
};

Hazard evaluate_cells(const ModesByWidth& modes, Op op, Flags flags, std::span<const CellOperand> operands,
                      const TypeInfo& type, std::span<Cell> result);

inline Hazard evaluate_cells(const Module& module, Op op, Flags flags, std::span<const CellOperand> operands,
                             const TypeInfo& type, std::span<Cell> result) {
  return evaluate_cells(ModesByWidth(module), op, flags, operands, type, result);
}

}  // namespace satura
