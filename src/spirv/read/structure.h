// Turns a function's blocks into nested regions.
//
// A declared merge block follows its header's construct, and a continue target follows a `block` around
// the loop's body. Blocks that join without a declaration get a `block` too, at their dominator. Every
// branch then becomes an exit, or the target's code itself. Blocks that nothing reaches are left out.
#pragma once

#include "spirv/read/flow_graph.h"
#include "spirv/read/translator.h"

namespace satura {

void read_structure(ReadContext& context, Translator& translator, const FlowGraph& graph);

}  // namespace satura
