// The values of a running function. SPIR-V has no recursion, so each function needs one frame only.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "check/cell_array.h"
#include "check/program.h"

namespace satura::check {

// The loops and calls around an instruction, outermost first, each with the trips so far, and then the
// instruction. Invocations at equal positions run it together, and the least position goes first.
using Position = std::vector<std::pair<Value, uint64_t>>;

struct Frame {
  Frame(const Program& program, FunctionId id, std::vector<uint8_t>& visit_counts)
      : function(id),
        body(program.module().functions[id].body),
        plan(program.plan(id)),
        all_cells(plan.cells),
        aggregates(plan.slots[Value(body.size())].aggregate),
        matrices(body.size()),
        visits(visit_counts) {}

  // Empty for an array or a struct.
  std::span<Cell> cells(Value value) {
    return {all_cells.data() + plan.slots[value].first_cell,
            all_cells.data() + plan.slots[value.next()].first_cell};
  }
  // Null for anything else.
  CellArray* aggregate(Value value) {
    const uint32_t number = plan.slots[value].aggregate;
    return plan.slots[value.next()].aggregate != number ? &aggregates[number] : nullptr;
  }

  FunctionId function;
  const Body& body;
  const FunctionPlan& plan;
  std::vector<Cell> all_cells;
  std::vector<CellArray> aggregates;
  Table<Value, MatrixLayout> matrices;  // Of what each pointer points to.
  std::vector<uint8_t>& visits;
  // While it runs.
  Value next;
  Frame* caller = nullptr;
  Position loops;
};

}  // namespace satura::check
