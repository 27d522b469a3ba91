// A module that is ready to run. It holds all that is the same in every run, so that a run pays only for the
// functions that it enters.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "check/layout.h"
#include "check/variables.h"
#include "ir/module.h"

namespace satura::check {

// Where the instructions that are not pinned run.
enum class Placement : uint8_t {
  // The IR's meaning: anywhere after their operands. So each runs as early as it could be placed, and one
  // that
  // needs a guard shows. An index out of bounds or a broken promise not to wrap only gives an undefined
  // value.
  floating,
  // SPIR-V's meaning, for a module as the reader left it: where they stand, used or not. Both of these are
  // undefined behaviour.
  as_written,
};

// Arrays and structs are held as a CellArray, and all other values as cells of their frame.
inline bool is_array_or_struct(const TypeInfo& type) {
  return type.kind == TypeKind::array || type.kind == TypeKind::structure;
}

bool has_relaxed_values(const Module& module);

struct FunctionPlan {
  struct Slot {
    uint32_t first_cell = 0, aggregate = 0;
    bool runs_in_place = false;
    // Lists of the floating values that run after each pinned one.
    Value first_follower, next_follower;
    Value end;  // Of the construct that it opens.
  };

  Table<Value, Slot> slots;   // With one more, so that each value ends where the next starts.
  std::vector<Cell> cells;    // A new frame's.
  std::vector<Value> leaves;  // Those that are not in `cells` yet, since they depend on the run.
  Value first_at_start;       // The floating values that follow no pinned one.
};

// An entry point, or a function of a module that has none.
struct Start {
  FunctionId function;
  const EntryPoint* entry = nullptr;
};

class Program {
 public:
  // The module must be verified, and must outlive the program. `trusts_names` is for Variables.
  explicit Program(const Module& module, Placement placement = Placement::floating, bool trusts_names = true);

  const Module& module() const { return module_; }
  Placement placement() const { return placement_; }
  const ModesByWidth& float_modes() const { return float_modes_; }
  const Variables& variables() const { return variables_; }
  // The program that this one is compared with, if this is the original. Otherwise itself.
  const Program& changed() const { return changed_ != nullptr ? *changed_ : *this; }
  void compare_with(const Program& changed) { changed_ = &changed; }
  const FunctionPlan& plan(FunctionId function) const { return plans_[function]; }
  Layout layout(const Inputs& inputs) const {
    return {module_, shapes_, Constants(module_, float_modes_, inputs)};
  }

  // By a name that they have in any version of the module.
  const std::map<std::string, Start>& starts() const { return starts_; }
  // The outputs that hold their initializers when a run starts.
  std::vector<Global> initialized_outputs(const Start& start) const;

 private:
  Variables find_variables(bool trusts_names) const;

  const Module& module_;
  Placement placement_;
  ModesByWidth float_modes_;
  FixedShapes shapes_;
  Variables variables_;
  const Program* changed_ = nullptr;
  Table<FunctionId, FunctionPlan> plans_;
  std::map<std::string, Start> starts_;
  std::vector<Global> outputs_;
};

}  // namespace satura::check
