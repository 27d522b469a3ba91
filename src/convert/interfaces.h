// Trims a stage's interface, for callers that link stages one module at a time. Those that take a module with
// one entry point throw InvalidInput for any other.
#pragma once

#include <set>

#include "ir/module.h"

namespace satura {

struct ReadInputs {
  std::set<uint32_t> locations;
  std::set<uint32_t> built_ins;  // Among PointSize, ClipDistance and CullDistance.
};

// A fragment stage counts as reading the built-ins, which the fixed functions before it do.
ReadInputs find_read_inputs(const Module& module);
void drop_unread_output_stores(Module& module, const ReadInputs& next_stage);

// Cuts the unused members off the end of each struct, and the unused elements off that of each vertex
// attribute or colour. `storage` is Input or Output.
void trim_components(Module& module, uint32_t storage);

void remove_unused_outputs(Module& module);

// Each entry point lists what its own code uses, and what matters although no entry point uses it.
void list_used_variables(Module& module);

}  // namespace satura
