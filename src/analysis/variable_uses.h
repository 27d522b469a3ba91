// The loads and stores of each variable that a function names.
#pragma once

#include <vector>

#include "ir/module.h"
#include "support/small_vector.h"

namespace satura {

struct VariableUses {
  Value root;                        // A local, or one of the leaves that name a variable of the module.
  std::vector<Value> loads, stores;  // In order.
  bool escapes = false;              // To anything but a plain load or store, or a debugger.
  // Stores that are ordered only for the sake of readers. They escape, too.
  std::vector<Value> published = {};
  bool escapes_otherwise = false;
};

// Those for which `is_wanted` holds, in order.
std::vector<VariableUses> find_variable_uses(const Module& module, const Body& body,
                                             bool (*is_wanted)(const Module&, const Inst& root));

// The indices of all the accesses from a pointer's root.
SmallVector<Value> path_of(const Body& body, Value pointer);

}  // namespace satura
