// All that lies outside a function's values: variables, and the effects that others can see.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "check/cell_array.h"
#include "check/memory.h"
#include "check/program.h"
#include "check/trace.h"

namespace satura::check {

struct Pointer {
  Address address = 0;
  Type pointee;
  MatrixLayout matrix;
  bool is_physical = false;
};

struct Argument {
  Type type;
  SmallVector<Cell, 4> cells;
  MatrixLayout matrix;  // If it is a pointer.
};

class World {
 public:
  // Invocations differ in their stage's inputs alone. `pairing` is for `Variables::pairing`.
  World(const Program& program, const Inputs& inputs, DrawnMemory& drawn, uint32_t invocation,
        uint32_t pairing, Trace& trace);

  Address address_of(Global variable);
  Address add_object(const std::string& name, Realm realm, Type type);
  // Undefined again, if it exists already.
  Address make_local(Type type, Address existing = 0);
  Pointer pointer_to(Address address, Type pointer_type, MatrixLayout matrix = {}) const;
  Pointer part_of(const Pointer& whole, uint64_t index);
  // An element of a cooperative matrix or the like. It lies apart, since nothing says where in the whole it
  // is.
  Address opaque_part(Address whole, uint64_t index, Type type);
  // For an array or a struct.
  const CellArray& constant(Global global);

  // The cells of `value` bring their sorts.
  void load(const Pointer& pointer, std::span<Cell> value);
  void store(const Pointer& pointer, std::span<const Cell> value);
  CellArray load_aggregate(const Pointer& pointer);
  void store_aggregate(const Pointer& pointer, const CellArray& value);
  // Volatile and coherent accesses are events.
  void load_ordered(const Pointer& pointer, std::span<Cell> value);
  void store_ordered(const Pointer& pointer, std::span<const Cell> value);
  // Whether it leads into a workgroup variable that the changed module never reads.
  bool has_no_reader(const Pointer& pointer) const;

  // A carried instruction. False if its behaviour is undefined.
  bool run_carried(Form form, std::span<const Argument> args, std::span<Cell> result);
  // Something that may read and write all memory that it can reach, and give any result.
  void run_effect(const std::string& what, std::span<const Argument> args, std::span<Cell> result,
                  bool sees_outputs = true);
  std::vector<Cell> operands_of(std::span<const Argument> args);
  const std::string& signature(Form form);
  // Adds the last event.
  void finish(const std::string& what, std::span<const Argument> args, bool keeps_outputs);
  void initialize_outputs(const Start& start);

 private:
  template <class Visit>
  void for_each_scalar(const Pointer& pointer, Visit visit);
  CellArray* local_at(const Pointer& pointer);
  Address add_variable(Global variable);
  Address add_wired(Global variable);
  void pass_outputs_on(Event& event);
  void preset_built_in(const GlobalInfo& variable, Address address);
  Cell array_length(const Argument& block, uint32_t member, const Cell& blank);
  Pointer pointer_in(const Argument& arg) const {
    return pointer_to(arg.cells[0].bits, arg.type, arg.matrix);
  }
  bool points_to_own_memory(const Argument& arg) const;
  std::vector<Cell> pointee_of(const Argument& pointer);

  const Program& program_;
  const Module& module_;
  const Inputs& inputs_;
  uint32_t invocation_;
  Trace& trace_;
  Layout& layout_;
  Memory memory_;
  std::vector<CellArray> locals_{1};                              // The first is where null points.
  std::map<std::pair<Address, uint64_t>, Address> opaque_parts_;  // Of locals.
  std::map<Global, Global> partners_;
  std::map<Global, Address> addresses_;
  std::map<Global, CellArray> constants_;
  std::map<Form, std::string> signatures_;
};

}  // namespace satura::check
