// Finds the entries of the lists in a Python file, without running it. An entry counts only if running the
// file would certainly put it into a list and leave it there. Every other one comes with the reason:
//
//   rules = [first]           # Counts.
//   rules.append(make(8))     # "only running it would tell what 'make' is"
//   if fast: rules += [last]  # "only running it would tell whether it is added"
#pragma once

#include <string>
#include <vector>

#include "rules/nir/python_literals.h"

namespace satura {

struct PythonEntry {
  size_t line = 0;
  std::vector<PythonValue> tuples;  // Several if it reads the variable of a loop over literals.
  std::string obstacle;             // Empty if the entry counts.
};

// In the order of the file. Lists of other data, such as `sizes = [8, 16]`, have none.
// Throws InvalidRule if a string or a bracket is never closed.
std::vector<PythonEntry> python_entries(const RuleSource& source);

}  // namespace satura
