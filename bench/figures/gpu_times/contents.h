// What the buffers of a timed shader hold.
#pragma once

#include "isa_stats/module_index.h"

namespace satura::isa {

// Floats lie in [0.5, 1), and integers between 1 and 16, since they may count trips. Each is a function of
// its offset. A runtime array is as long as `maxBytes` lets it be. Throws Unsupported for a device address.
std::string bufferContents(const ModuleIndex& index, Id blockType, uint32_t maxBytes);

}  // namespace satura::isa
