// An arithmetic instruction on the interpreter's cells: `evaluate`, and what the flags leave open.
#pragma once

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

Hazard evaluate_cells(const Module& module, Op op, Flags flags, std::span<const CellOperand> operands,
                      const TypeInfo& type, std::span<Cell> result);

}  // namespace satura
