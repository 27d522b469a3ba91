// Gives both stages of a boundary the variables of a layout.
#pragma once

#include <map>

#include "link/packing.h"

namespace satura::linker {

struct Applied {
  // For each lane that still is an output, from its old slot to its new one.
  std::map<VaryingSlot, VaryingSlot> slots;
  bool changed_producer = false, changed_consumer = false;  // Their code.
};

// The boundary describes the stages no longer.
Applied apply(const Boundary& boundary, const Layout& layout);

}  // namespace satura::linker
