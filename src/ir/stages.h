// The stages of a graphics pipeline, and their order.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/module.h"

namespace satura {

// "vertex", "tessellation control" and so on. Empty for a model that is no such stage.
std::string_view stage_name(uint32_t model);

// The positions of the modules, from the first stage to the last. Stages may be missing at either end. Throws
// InvalidOptions, with the modules' `names`, unless each has one entry point that can follow the one before.
std::vector<size_t> order_stages(std::span<const Module> modules, std::span<const std::string> names);

}  // namespace satura
