#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace satura::tool {

// What the cost model makes of a module's arithmetic, in plain GPU instructions. None if satura cannot read
// it.
std::optional<uint64_t> modelled_cost(std::span<const uint32_t> words);

}  // namespace satura::tool
