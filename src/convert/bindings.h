// Changes the numbers of descriptors.
#pragma once

#include "ir/module.h"

namespace satura {

void switch_descriptor_set(Module& module, uint32_t from, uint32_t to);

// Where an entry point uses two variables at one binding, the sampler or else the later one moves up, and
// pushes those above it along.
void resolve_binding_conflicts(Module& module);

}  // namespace satura
