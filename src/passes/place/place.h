// Global code motion: gives every value of a function its final position.
//
// In placed code nothing floats any more. Each operand dominates its user, an image or a sampler is loaded in
// its user's block, and an access chain that may be out of bounds stands under its user's guard. So the
// writer can emit each instruction where it stands.
#pragma once

#include "ir/liveness.h"

namespace satura {

enum class Motion : uint8_t {
  none,            // For code as it was read: a value moves only if it does not dominate its uses.
  hoist,           // Also out of the loops in which it does not change, and up to operands that die with it.
  hoist_and_sink,  // Also into the one branch that needs it, which may take a block more.
};

struct PlaceOptions {
  Motion motion = Motion::none;
  Unused unused = Unused::drop;
};

// Throws InternalError if the result does not verify, and Unsupported for a chain of handles past the limit.
void place(Module& module, Function& function, const PlaceOptions& options);

}  // namespace satura
