// The scalars, vectors and matrices among a module's constants, for one run.
//
// Specialization constants are inputs. Each is computed when it is first needed, so that a run does not pay
// for the whole module.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "check/inputs.h"
#include "eval/evaluate_cells.h"
#include "ir/module.h"
#include "ir/spirv_names.h"

namespace satura::check {

// Undefined, and of the sort and width of the type's lanes.
inline Cell blank_cell(const TypeInfo& type) {
  return {.sort = type.sort, .width = type.sort == Sort::none ? uint8_t{64} : type.bits};
}

inline bool is_composite(const Carried& constant) {
  return constant.opcode == spv::OpConstantComposite || constant.opcode == spv::OpSpecConstantComposite;
}

class Constants {
 public:
  Constants(const Module& module, const ModesByWidth& modes, Inputs inputs)
      : module_(module), modes_(modes), inputs_(std::move(inputs)) {}

  // Empty for a constant of any other type.
  std::span<const Cell> operator[](Global constant);
  const Inputs& inputs() const { return inputs_; }
  // The specialization constants that were needed so far and are not at their defaults, by name.
  const std::map<std::string, Cell>& specialized() const { return specialized_; }

 private:
  bool is_missing(Global constant) const;
  std::vector<Cell> compute(const GlobalInfo& constant);
  Cell specialize(const GlobalInfo& constant);
  std::vector<Cell> compute_op(const GlobalInfo& constant) const;

  const Module& module_;
  ModesByWidth modes_;
  Inputs inputs_;
  std::map<Global, std::vector<Cell>> values_;
  std::map<std::string, Cell> specialized_;
};

}  // namespace satura::check
