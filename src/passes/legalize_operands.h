// Operands that an HLSL front end leaves in a form that Vulkan refuses: a sample's offset that will turn out
// to be constant, and the value of an input or an image where its address is needed.
#pragma once

#include "ir/module.h"

namespace satura {

// An atomic on an image in a local takes the image in place of the local, which can then become a value.
void load_texel_pointer_images(Module& module);

// Mends those that simplification has traced to a constant or to a variable. Returns whether there were any.
bool legalize_operands(Module& module, FunctionId id);

// A gather is legal with any offset, but a constant one is cheaper. Returns whether there were any.
bool make_gather_offsets_constant(Module& module, FunctionId id);

// What is still wrong with an instruction, in words. Empty if nothing is.
std::string_view illegal_operand(const Module& module, const Body& body, const Inst& inst);

}  // namespace satura
