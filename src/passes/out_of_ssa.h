// Replaces every phi by a register: a local that is never turned back into values. An edge writes it, and the
// block that the edge leads to reads it at once. So all that an edge passes has been read before any of it is
// written, and neither a swap nor a late use of an old value can go wrong.
//
// Phis that feed each other share a register, and an edge that would write what it already holds writes
// nothing.
#pragma once

#include "ir/liveness.h"

namespace satura {

// Also lowers the exits that SPIR-V lacks, since their flags are phis too. Returns whether there was anything
// to do.
bool leave_ssa(Module& module, Function& function, Unused unused);

}  // namespace satura
