// One invocation of a running program.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "check/frame.h"
#include "check/interpreter.h"
#include "check/tangle.h"
#include "check/world.h"

namespace satura::check {

class Invocation {
 public:
  // The trace brings the program.
  Invocation(const Inputs& inputs, DrawnMemory& drawn, const RunOptions& options, uint32_t number,
             Trace& trace);

  void start(const Start& start);
  // Runs to the end, or up to an instruction that needs the other invocations, and gives its position.
  Position advance();
  std::vector<Cell> waiting_operands();
  void run_with(const Tangle& tangle);

 private:
  // invocation.cpp: control flow.
  Position position() const;
  void draw_argument(size_t i, Type type);
  void enter(FunctionId function);
  void leave(const Inst& inst);
  void finish(const std::string& what, std::span<const Argument> args, bool keeps_outputs);
  void gather(const Inst& inst);
  void scatter(Value first);
  void jump(Value marker, const Inst& edge);
  Value pick_case(const Inst& inst);
  void run_in_place(Value value);
  void run_floating(Value first);
  void visit(Value value);
  void undefined_behaviour(std::string cause);
  uint64_t rely_on(Value value, std::string_view role);

  // instructions.cpp: all else.
  void compute(Value value);
  void compute_leaf(Value value);
  void arithmetic(const Inst& inst, std::span<Cell> result);
  void check_wrapping(const Inst& inst, std::span<const CellOperand> operands, std::span<const Cell> result);
  void copy(Value from, Value to);
  void put_member(Value whole, uint64_t index, Value member);
  void move(Value value);
  void access(Value value, size_t first_index, Pointer pointer);
  void access_neighbour(Value value);
  void load(Value value);
  void store(const Pointer& pointer, Value value, bool is_ordered);
  void carried(Value value);
  void relax_result(Value value);
  Pointer pointer_in(Value value);
  std::string name_of_pointee(Value pointer);
  SmallVector<Argument, 4> arguments_of(const Inst& inst);
  SmallVector<Cell, 4> flatten(Value value);
  // Calls `fill(cells)`, whether or not the value is an aggregate.
  template <class Fill>
  void fill_result(Value value, Fill fill) {
    CellArray* aggregate = frame_->aggregate(value);
    if (aggregate == nullptr) return fill(cells(value));
    std::vector<Cell> flat = layout_.blank(type_of(value));
    fill(std::span(flat));
    *aggregate = CellArray(flat);
    trace_.steps += flat.size();
  }

  std::span<Cell> cells(Value value) { return frame_->cells(value); }
  Type type_of(Value value) const { return frame_->body[value].type; }
  // Whether the current instruction's decisions are recorded. Those of later trips tell little more.
  bool takes_notes() const { return inputs_.tape != nullptr && frame_->visits[current_.index] <= 2; }
  void note(Decision decision);

  const Program& program_;
  const Module& module_;
  const Inputs& inputs_;
  const RunOptions& options_;
  uint32_t number_;
  Trace& trace_;
  Layout& layout_;
  World world_;
  std::map<FunctionId, Frame> frames_;
  Frame* frame_ = nullptr;
  Value current_;
  // The arguments of an edge, a call or a return.
  std::vector<Cell> gathered_cells_;
  std::vector<CellArray> gathered_aggregates_;
  bool is_over_ = false;
};

}  // namespace satura::check
