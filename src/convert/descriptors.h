// Changes the shape of descriptors. The code must be simplified, with every resource traced to its variable.
// Each throws InvalidInput for a use that it cannot follow, and leaves dead code.
#pragma once

#include <span>
#include <utility>

#include "ir/module.h"

namespace satura {

// `t[2][3]` becomes `t[6]`, since Vulkan allows one level. Returns whether there was any.
bool flatten_descriptor_arrays(Module& module);

// An instruction that uses an element of a sized array by a varying index becomes a switch over the elements.
void switch_on_descriptor_indexes(Module& module);

// The image and the sampler at each of these sets and bindings become one combined sampler.
void combine_samplers(Module& module, std::span<const std::pair<uint32_t, uint32_t>> bindings);

// Each combined sampler becomes an image and a sampler, both at its binding.
void split_samplers(Module& module);

}  // namespace satura
