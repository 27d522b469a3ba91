// DXC leaves the types of pointers to legalization: it passes a groupshared variable or a part of a buffer
// for a pointer into Function storage, and stores a struct through a pointer to another of the same shape.
#pragma once

#include "ir/module.h"

namespace satura {

// For a module that was read leniently. Each pointer gets the type of what it leads to, in a copy of each
// callee that needs one, and aggregates are copied member by member. Throws InvalidInput if the module is
// still wrong.
void mend_pointer_types(Module& module);

// A call may only take a whole variable, so a part of one is copied in and out. That is HLSL's meaning too.
void copy_call_arguments(Module& module, bool only_if_not_inlined);

}  // namespace satura
